import picomatch from "picomatch";
import { parsePath } from "../../base/json/path.ts";
import { alternativesOf } from "../../base/json/select.ts";
import type { FileState } from "../../model/answer.ts";
import type { CompareRules } from "../../model/rules.ts";
import { container, leaf, type Node } from "./node.ts";
import { CutValue, type Normalizer } from "./normalize.ts";

/** The files left in a sandbox, as one object whose keys are their paths. */
export function filesTree(
  files: Record<string, FileState>,
  rules: CompareRules,
  normalizer: Normalizer,
  masked: Set<string>,
): Node {
  const entries = Object.entries(files);
  const exclusions = entries.length > 0 ? exclusionsOf(rules) : [];
  const kept: [string, Node][] = [];
  for (const [path, file] of entries) {
    const last = exclusions.findLast(({ covers }) => covers(path));
    if (last?.name) masked.add(last.name);
    else kept.push([path, fileNode(file, normalizer)]);
  }
  return container({ kind: "object", ...normalizer.members(kept), ordered: false, inText: false, reach: [] });
}

interface Exclusion {
  /** Absent for a glob that begins with `!`, which takes files back in. */
  name?: string;
  covers(path: string): boolean;
}

function exclusionsOf({ ignore = [], ignoreFiles = [] }: CompareRules): Exclusion[] {
  const globs = ignoreFiles.map((written): Exclusion => {
    const glob = written.replace(/^!/, "").replace(/\/$/, "");
    const matches = picomatch([glob || "/", `${glob}/**`], { dot: true, nonegate: true });
    return {
      name: written.startsWith("!") ? undefined : `ignoreFiles ${written}`,
      covers: (path) => path === glob || matches(path),
    };
  });
  const paths = ignore.flatMap((written): Exclusion[] => {
    const { root, segments } = parsePath(written);
    if (root !== "files" || segments.length > 1) return [];
    const selectors = segments.flatMap(({ selector }) => alternativesOf(selector));
    const covers = (path: string): boolean =>
      segments.length === 0 ||
      selectors.some(
        (each) => each.kind === "wildcard" || (each.kind === "key" && `${path}/`.startsWith(`${each.key}/`)),
      );
    return [{ name: `ignore ${written}`, covers }];
  });
  return [...globs, ...paths];
}

function fileNode(file: FileState, normalizer: Normalizer): Node {
  const type = file.executable ? "executable file" : file.kind;
  const text: unknown = file.text;
  if (text instanceof CutValue) return normalizer.cutNode(text, []);
  const label = file.executable ? "executable " : "";
  if (typeof text === "string") {
    const masked = normalizer.mask(text);
    return leaf(type, masked, label + JSON.stringify(masked), []);
  }
  if (file.kind === "file") return leaf(type, null, `${label}${file.bytes} bytes, digest ${file.digest}`, []);
  if (file.kind !== "symlink") return leaf(type, null, file.kind, []);
  return leaf(type, null, `link to ${JSON.stringify(normalizer.mask(file.target ?? ""))}`, []);
}
