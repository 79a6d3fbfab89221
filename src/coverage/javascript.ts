// From V8's counts for a script to the statements of the files that it was made from.

import { existsSync, readFileSync } from "node:fs";
import type { Profiler } from "node:inspector";
import { dirname, join, relative, resolve } from "node:path";
import { fileURLToPath, pathToFileURL } from "node:url";
import { parse } from "@babel/parser";
// @ts-expect-error It has no types.
import { mergeScriptCovs } from "@bcoe/v8-coverage";
import {
  type DecodedSourceMap,
  decodedMappings,
  type EncodedSourceMap,
  eachMapping,
  TraceMap,
} from "@jridgewell/trace-mapping";
import { convert } from "ast-v8-to-istanbul";
import sourceMaps from "convert-source-map";
import type { Location, Range } from "istanbul-lib-coverage";
import { foldersUpFrom, textInFile } from "../base/folders.ts";
import { type FileCounts, type RealOf, Unmeasurable } from "./runtime.ts";

// The marks that esbuild, Bun, Rolldown and webpack leave.
const BUNDLE = /^\s*\/\/(?:#region)? \S*node_modules\/|^function __(?:webpack|nccwpck)_require__/m;
// From such a mark to the next module's. Parsing these would take most of the time, and only the offsets are needed.
const DEPENDENCY = /^\/\/(?:#region)? \S*node_modules\/.*?(?=^\/\/(?:#region)? \S+\.[cm]?[jt]sx?$)/gms;
const LONGEST_MEAN_LINE = 500;
const ASSIGNED_NAME = /([\w$]+)\s*[:=]\s*(?:async\s*)?(?:function\b|\(|[\w$]+\s*=>)/;

/** The code that Node ran for a file, as ../preloads/coverage.cjs keeps it. */
export interface Script {
  key?: string;
  path: string;
  code: string;
}

type TopLevel = ReturnType<typeof parse>["program"]["body"][number];

interface Mapped {
  /** It maps only to the sources in `texts`. */
  map: DecodedSourceMap;
  /** By path, the sources that are the server's own. */
  texts: Map<string, string>;
}

/** `taken` has the counts of each write. */
export async function countsOf(
  script: Script,
  taken: { functions: Profiler.FunctionCoverage[] }[],
  realOf: RealOf,
): Promise<FileCounts[]> {
  const { path } = script;
  const code = script.code.replace(/\n\/\/# sourceMappingURL=\S*\s*$/, "");
  const mapped = mapOf(script, realOf);
  if (!mapped && (BUNDLE.test(code) || code.length / code.split("\n").length > LONGEST_MEAN_LINE)) {
    throw new Unmeasurable(
      `${path} is a bundle, in which its own code cannot be told from its dependencies. Build it with a source map.`,
    );
  }
  const texts = mapped?.texts ?? new Map([[path, code]]);
  const { program } = parse(code.replace(DEPENDENCY, blanked), {
    sourceType: "unambiguous",
    errorRecovery: true,
    attachComment: false,
    allowReturnOutsideFunction: true,
    plugins: path.endsWith("ts") ? ["typescript", "decorators"] : [],
  });
  if (mapped) program.body = ownOf(program.body.flatMap(unwrapped), mapped);
  const url = pathToFileURL(path).href;
  const functions = mergeScriptCovs(taken.map((one) => ({ ...one, url })))?.functions ?? [];
  // It takes decoded mappings too, which its types do not say.
  const sourceMap = mapped?.map as EncodedSourceMap | undefined;
  const converted = await convert({ code, ast: program, sourceMap, coverage: { url, functions } });
  return [...texts].flatMap(([file, text]) => {
    const { statementMap = {}, s = {}, fnMap = {}, f = {} } = converted[file] ?? {};
    const lines = text.split("\n");
    // TypeScript makes a function of an enum.
    const written = Object.entries(fnMap).filter(
      ([, { decl }]) => !/\benum\s+\w/.test(lines[decl.start.line - 1] ?? ""),
    );
    const bodies = written.map(([, { loc }]) => loc as Range);
    const isInFunction = ({ start }: Range): boolean =>
      bodies.some((body) => !isBefore(start, body.start) && isBefore(start, body.end));
    return {
      path: file,
      text,
      statements: Object.entries(statementMap as Record<string, Range>).flatMap(([id, range]) =>
        isInFunction(range) ? { line: range.start.line, end: range.end.line, count: s[id] ?? 0 } : [],
      ),
      functions: written.map(([id, { name, decl, loc }]) => ({
        name: name.startsWith("(")
          ? (ASSIGNED_NAME.exec(lines[decl.start.line - 1] ?? "")?.[1] ?? "(anonymous)")
          : name,
        line: decl.start.line,
        end: loc.end.line,
        count: f[id] ?? 0,
      })),
    };
  });
}

function blanked(code: string): string {
  return code.replace(/.+/g, (line) => " ".repeat(line.length));
}

function isBefore(a: Location, b: Location): boolean {
  return a.line < b.line || (a.line === b.line && a.column < b.column);
}

/** Undefined where there is no source map, or its sources are not to be had. */
function mapOf({ path, code }: Script, realOf: RealOf): Mapped | undefined {
  const [, reference] = /\/\/# sourceMappingURL=(\S+)\s*$/.exec(code) ?? [];
  if (!reference) return undefined;
  const isInline = reference.startsWith("data:");
  const file = isInline ? path : resolve(dirname(path), decodeURIComponent(reference));
  if (!isInline && !existsSync(file)) return undefined;
  const map: EncodedSourceMap = isInline
    ? sourceMaps.fromComment(`//# sourceMappingURL=${reference}`).toObject()
    : JSON.parse(readFileSync(file, "utf8"));
  const root = foldersUpFrom(dirname(path)).find((one) => existsSync(join(one, "package.json"))) ?? dirname(path);
  const pathOf = (name: string | null): string => {
    if (name?.startsWith("file:")) return fileURLToPath(name);
    const [, inProject] = /^webpack:\/\/[^/]*\/(.*)/.exec(name ?? "") ?? [];
    return inProject ? resolve(root, inProject) : resolve(dirname(file), map.sourceRoot ?? "", name ?? path);
  };
  const paths = map.sources.map(pathOf).map((one) => realOf(one) ?? one);
  const texts = new Map<string, string>();
  for (const [at, source] of paths.entries()) {
    if (/(?:^|[/\\])node_modules[/\\]/.test(relative(root, source)) || !/\.[cm]?[jt]sx?$/.test(source)) continue;
    const text = map.sourcesContent?.[at] ?? textInFile(source);
    // A published package often has its maps without its sources.
    if (text === undefined) return undefined;
    texts.set(source, text);
  }
  const mappings = decodedMappings(new TraceMap(map)).map((line) =>
    line.filter(([, at = -1]) => texts.has(paths[at] ?? "")),
  );
  const sources = paths.map((one) => pathToFileURL(one).href);
  return {
    map: {
      version: 3,
      names: map.names,
      sources,
      sourcesContent: paths.map((one) => texts.get(one) ?? null),
      mappings,
    },
    texts,
  };
}

/** tsx and some bundlers put a whole module in a function that is called at once. */
function unwrapped(statement: TopLevel): TopLevel[] {
  const call = statement.type === "ExpressionStatement" ? statement.expression : undefined;
  const callee = call?.type === "CallExpression" ? call.callee : undefined;
  const isWrapper = callee?.type === "ArrowFunctionExpression" && !callee.async;
  return isWrapper && callee.body.type === "BlockStatement" ? callee.body.body.flatMap(unwrapped) : [statement];
}

/** Leaves out a bundle's dependencies, and the helpers that a compiler adds, which map to nothing. */
function ownOf(statements: TopLevel[], { map }: Mapped): TopLevel[] {
  const own = new Set<TopLevel>();
  let next = 0;
  eachMapping(new TraceMap(map), ({ generatedLine: line, generatedColumn: column }) => {
    while (next < statements.length && !isBefore({ line, column }, statements[next]?.loc?.end as Location)) next++;
    const statement = statements[next];
    if (statement?.loc && !isBefore({ line, column }, statement.loc.start)) own.add(statement);
  });
  return [...own];
}
