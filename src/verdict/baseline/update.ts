import { Document, isMap, isSeq, parseDocument, type YAMLMap, YAMLSeq } from "yaml";
import type { BaselineEntry } from "../../model/baseline.ts";
import { UsageError } from "../../model/diagnostic.ts";
import { byText } from "../../model/sides.ts";
import { SUBJECT_KEYS } from "./patterns.ts";

export interface BaselineUpdate {
  text: string;
  entries: BaselineEntry[];
  /** From each old index to its new one. Removed entries have none. */
  moved: Map<number, number>;
  added: number;
  changed: number;
  removed: number;
}

interface Row {
  index: number;
  entry: BaselineEntry;
  node: YAMLMap;
}

const HEADER = " Known failures and accepted differences. Give each a reason: --update-baseline keeps it.";
const PINS = ["failure", "kind", "value", "others"] as const;

/**
 * Rewrites a baseline's text. `entries` are those that the text holds, in its order, and then the new ones. A new entry
 * at the place of a stale one takes over its reason and its comments.
 */
export function updateBaseline(
  file: string,
  text: string | undefined,
  entries: BaselineEntry[],
  stale: number[],
): BaselineUpdate {
  const document = documentOf(text);
  const list = listIn(document, file);
  const written = list.items as YAMLMap[];
  const rows = written.map((node, index): Row => ({ index, entry: entries[index] as BaselineEntry, node }));
  const gone = new Set(stale.flatMap((index) => rows[index] ?? []));
  const fresh: Row[] = [];
  let changed = 0;
  for (const [index, entry] of entries.entries()) {
    if (index < written.length) continue;
    const heir = [...gone].find((row) => placeOf(row.entry) === placeOf(entry));
    if (heir) {
      gone.delete(heir);
      changed++;
      repin(heir, index, entry);
    } else {
      fresh.push({ index, entry, node: document.createNode(entry) as YAMLMap });
    }
  }
  const kept = [...rows.filter((row) => !gone.has(row)), ...fresh].sort((a, b) =>
    byText(orderOf(a.entry), orderOf(b.entry)),
  );
  list.items = kept.map(({ node }) => node);
  list.flow = kept.length === 0;
  return {
    text: file.endsWith(".json") ? `${JSON.stringify(document.toJS(), null, 2)}\n` : textOf(document, file),
    entries: kept.map(({ entry: { source: _, ...entry } }) => entry),
    moved: new Map(kept.map(({ index }, at) => [index, at])),
    added: fresh.length,
    changed,
    removed: gone.size,
  };
}

function documentOf(text: string | undefined): Document {
  const document: Document = parseDocument(text ?? "", { merge: true });
  if (document.contents !== null) return document;
  const fresh = new Document({ version: 1 });
  fresh.commentBefore = document.commentBefore ?? document.comment ?? HEADER;
  return fresh;
}

function listIn(document: Document, file: string): YAMLSeq {
  const list = document.get("entries", true);
  if (document.errors.length > 0 || (isSeq(list) ? !list.items.every(isMap) : document.get("entries")))
    throw unwritable(file);
  if (!isSeq(list)) {
    document.set("entries", new YAMLSeq());
    return document.get("entries", true) as YAMLSeq;
  }
  // The parser gives the first entry's comment to the list, where sorting would part the two.
  const [first] = list.items as YAMLMap[];
  if (first && list.commentBefore) [first.commentBefore, list.commentBefore] = [list.commentBefore, undefined];
  return list;
}

function textOf(document: Document, file: string): string {
  try {
    return document.toString({ lineWidth: 0 });
  } catch {
    throw unwritable(file);
  }
}

function unwritable(file: string): UsageError {
  return new UsageError({
    message: `${file} cannot be updated without losing something, and is left as it is.`,
    fix: "Write it as one plain YAML list, with its anchors under an x- key above the entries.",
  });
}

function repin(row: Row, index: number, entry: BaselineEntry): void {
  for (const key of PINS) {
    if (entry[key] === undefined) row.node.delete(key);
    else row.node.set(key, entry[key]);
  }
  Object.assign(row, { index, entry: { ...entry, reason: row.entry.reason } });
}

function placeOf(entry: BaselineEntry): string {
  const { implementation, failure, step = 0, path = "" } = entry;
  const rank = SUBJECT_KEYS.findIndex((key) => entry[key] !== undefined);
  const subject = entry[SUBJECT_KEYS[rank] ?? "case"];
  return [implementation, rank, subject, failure === undefined, String(step).padStart(6), path].join("\0");
}

function orderOf(entry: BaselineEntry): string {
  return [placeOf(entry), ...PINS.map((key) => entry[key])].join("\0");
}
