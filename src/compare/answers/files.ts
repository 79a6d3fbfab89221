import picomatch from "picomatch";
import { embeddedJson } from "../../base/json/parse.ts";
import { type PathKey, parsePath } from "../../base/json/path.ts";
import { select, selectorsIn } from "../../base/json/select.ts";
import type { Json } from "../../base/json/value.ts";
import type { Access, FileState } from "../../model/answer.ts";
import type { CompareRules, FileFormat } from "../../model/rules.ts";
import { databaseNode } from "./database.ts";
import { type Container, container, leaf, MODE, type Node } from "./node.ts";
import { CutValue, isAimedInto, type Normalizer } from "./normalize.ts";
import { type PathRule, type RulesInReach, reachAt, reachBelow } from "./reach.ts";

const ACCESS: Record<Access, string> = {
  owner: "only its owner can read it",
  group: "its group can read it",
  "anyone-reads": "anyone can read it",
  "anyone-writes": "anyone can write it",
};
const USUAL_ACCESS = "left at its default";

/** The files left in a sandbox, as one object whose keys are their paths. */
export function filesTree(
  files: Record<string, FileState>,
  rules: CompareRules,
  normalizer: Normalizer,
  masked: Set<string>,
): Node {
  const entries = Object.entries(files);
  const kept = new Map<string, Node>();
  const reach = reachAt("files", rules);
  if (entries.length > 0) {
    const exclusions = exclusionsOf(rules);
    const reader = new FileReader(rules, normalizer);
    for (const [path, file] of entries) {
      const covering = exclusions.filter(({ covers }) => covers(path));
      if (covering.at(-1)?.name) {
        for (const { name } of covering) if (name) masked.add(name);
        continue;
      }
      // Whole files are left out above, where a glob can take them back in.
      const below = reachBelow(reach, path, null, 0).filter(
        (rule) => rule.effect !== "ignore" || rule.remainder.length > 0,
      );
      const node = reader.file(
        path,
        file,
        below.filter((rule) => !leadsToMode(rule)),
      );
      const mode = reader.mode(file, below.filter(leadsToMode));
      kept.set(path, mode ? { ...node, about: [MODE, mode] } : node);
    }
  }
  const tree = objectOf(kept, normalizer, reach);
  // Answers with equal keys are not compared, so the key must tell of the modes too.
  for (const [path, { about }] of tree.children)
    if (about && about[1].key !== USUAL_ACCESS) tree.key += ` ${path} ${about[1].key}`;
  return tree;
}

function objectOf(files: Map<PathKey, Node>, normalizer: Normalizer, reach: RulesInReach): Container {
  return container({ kind: "object", ...normalizer.members(files, reach), ordered: false, inText: false, reach: [] });
}

function leadsToMode({ remainder: [next] }: PathRule): boolean {
  return next?.selector.kind === "key" && next.selector.key === MODE;
}

class FileReader {
  readonly #formats: ReturnType<typeof formatsOf>;
  readonly #normalizer: Normalizer;

  constructor(rules: CompareRules, normalizer: Normalizer) {
    this.#formats = formatsOf(rules);
    this.#normalizer = normalizer;
  }

  /** `path` goes on into a ZIP file as into a folder. */
  file(path: string, file: FileState, reach: RulesInReach): Node {
    const format = this.#formats.findLast(({ covers }) => covers(path))?.rule ?? [];
    const node = fileNode(path, file, reach.concat(format), this.#normalizer);
    if (file.database) return { ...node, contents: databaseNode(file.database, reach, this.#normalizer) };
    if (!file.archive) return node;
    const { members, unread } = file.archive;
    return { ...node, contents: { format: "ZIP file", node: members && this.#members(path, members, reach), unread } };
  }

  mode({ kind, access }: FileState, reach: RulesInReach): Node | undefined {
    if (kind === "symlink" || this.#normalizer.apply(reachBelow(reach, MODE, null, 0), "ignore")) return undefined;
    return leaf("mode", null, access ? ACCESS[access] : USUAL_ACCESS, []);
  }

  #members(path: string, members: Record<string, FileState>, reach: RulesInReach): Node {
    const kept = new Map<PathKey, Node>();
    for (const [name, member] of Object.entries(members)) {
      const below = reachBelow(reach, name, null, 0);
      if (this.#normalizer.apply(below, "ignore")) continue;
      const node = this.file(`${path}/${name}`, member, below);
      kept.set(name, node.contents?.node ?? node);
    }
    return objectOf(kept, this.#normalizer, reach);
  }
}

function formatsOf({ fileFormats = {} }: CompareRules): { rule: PathRule; covers(path: string): boolean }[] {
  return Object.entries(fileFormats).map(([glob, format]) => {
    const matches = picomatch(glob || "/", { dot: true, nonegate: true });
    return {
      rule: { effect: "fileFormats", written: glob, format, remainder: [] },
      covers: (path) => path === glob || matches(path),
    };
  });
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
    const selectors = segments.flatMap(({ selector }) => selectorsIn(selector));
    const covers = (path: string): boolean =>
      segments.length === 0 ||
      selectors.some(
        (each) => each.kind === "wildcard" || (each.kind === "key" && `${path}/`.startsWith(`${each.key}/`)),
      );
    return [{ name: `ignore ${written}`, covers }];
  });
  return [...globs, ...paths];
}

function fileNode(path: string, file: FileState, reach: RulesInReach, normalizer: Normalizer): Node {
  const type = file.executable ? "executable file" : file.kind;
  const text: unknown = file.text;
  if (text instanceof CutValue) return normalizer.cutNode(text, reach);
  const label = file.executable ? "executable " : "";
  if (typeof text === "string") {
    const format = normalizer.apply(reach, "fileFormats");
    // The node of a JSON value has no place for the executable bit.
    const held = file.executable ? undefined : jsonIn(path, text, format?.format, reach);
    return held ? normalizer.held(held.json, held.value, reach) : normalizer.plainText(text, reach, type, label);
  }
  if (file.kind === "file") return leaf(type, null, `${label}${file.bytes} bytes, digest ${file.digest}`, []);
  if (file.kind !== "symlink") return leaf(type, null, file.kind, []);
  return leaf(type, null, `link to ${JSON.stringify(normalizer.mask(file.target ?? ""))}`, []);
}

/** A file is read as JSON where its format says so, or where the path of a rule leads into it. */
function jsonIn(
  path: string,
  text: string,
  format: FileFormat | undefined,
  reach: RulesInReach,
): { json: string; value: Json } | undefined {
  const leadingIn = reach.filter(({ remainder }) => remainder.length > 0);
  const isAimed = isAimedInto(reach);
  if (format ? format === "bytes" : !isAimed && leadingIn.length === 0) return undefined;
  const candidates: FileFormat[] = format
    ? [format]
    : /\.(jsonl|ndjson)$/.test(path)
      ? ["jsonl"]
      : leadingIn.length > 0
        ? ["json", "jsonl"]
        : ["json"];
  for (const candidate of candidates) {
    const json = candidate === "jsonl" ? listOfLines(text) : text;
    const value = json === undefined ? undefined : embeddedJson(json);
    if (json === undefined || value === undefined) continue;
    const isMeant = ({ remainder, written = "" }: PathRule): boolean =>
      !written.startsWith("files..") || select(value, { root: "$", segments: [...remainder] }) !== undefined;
    if (format || isAimed || leadingIn.some(isMeant)) return { json, value };
  }
  return undefined;
}

/** The text of a list with an item for each line, if each holds one JSON value. */
function listOfLines(text: string): string | undefined {
  const lines = text.split("\n").filter((line) => line.trim() !== "");
  try {
    for (const line of lines) JSON.parse(line);
  } catch {
    return undefined;
  }
  return `[${lines.join(",")}]`;
}
