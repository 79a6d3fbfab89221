// Varied stores with fewer edits, fewer files and fewer records. Each try may cost a start, so the boldest come first.

import { recordsOf, variedEntry, withOddities } from "../stores/edits.ts";
import { isVaried, odditiesOf, type VariedFiles } from "../stores/varied.ts";
import { shorter } from "./scalars.ts";

export function* smallerStores(files: VariedFiles): Generator<VariedFiles> {
  const oddities = odditiesOf({ files });
  for (const kept of shorter(oddities)) yield withOddities(files, kept);
  if (oddities.length === 1) yield withOddities(files, []);

  const names = Object.keys(files).filter((name) => isVaried(files[name] as VariedFiles[string]));
  for (const kept of shorter(names)) {
    yield Object.fromEntries(Object.entries(files).filter(([name]) => kept.includes(name) || !names.includes(name)));
  }

  for (const [name, { variation }] of Object.entries(files)) {
    const { plain, edits = [], without = [] } = variation ?? {};
    if (!plain) continue;
    const all = [...recordsOf(name, plain).records.keys()];
    const left = all.filter((at) => !without.includes(at));
    const edited = left.filter((at) => edits.some(({ record }) => record === at));
    for (const kept of [edited, left.slice(0, 1), ...shorter(left)]) {
      if (kept.length === 0 || kept.length === left.length || !edited.every((at) => kept.includes(at))) continue;
      yield { ...files, [name]: variedEntry(name, { plain, edits, without: all.filter((at) => !kept.includes(at)) }) };
    }
  }
}
