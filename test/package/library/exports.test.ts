import { readFileSync } from "node:fs";
import { join } from "node:path";
import { pathToFileURL } from "node:url";
import { expect, test } from "vitest";
import { ROOT } from "../../support/cli.ts";
import { MANUAL } from "./support.ts";

// A name may be added here. Taking one away breaks users.
const VALUES = `ExactNumber UsageError defineConfig defineSpecs listImplementations listTools runConformance runDiff
  runExplore runMatrix runMerge runRecord runReport runValidate`.split(/\s+/);
const TYPES = `Answer CaseResult CellResult CheckResult CompareRules ConformanceOptions Diagnostic Difference
  ExploreOptions ImplementationInput ImplementationResult Json ListedImplementation ListedTool MatrixOptions
  MergeOptions ProjectOptions RegistryInput ReportOptions Reporter RpcMessage RunEvent RunResult Serve ServerTransport
  SpecInput StepInput SurfaceResult TestInput ToolCaseInput ToolInput ValidateOptions
  RecordOptions RecordResult Cause DiffOptions Limits Summary ToolResult`.split(/\s+/);

test("the built library exports these values", async () => {
  expect(Object.keys(await import(pathToFileURL(join(ROOT, "dist/index.js")).href)).sort()).toEqual(VALUES);
});

test("it exports these types, each by name", () => {
  const source = readFileSync(join(ROOT, "src/index.ts"), "utf8").replace(/^\/\/.*/gm, "");
  const lists = /export (?:type )?\{([^}]*)\} from "[^"]+";/g;
  const names = [...source.matchAll(lists)].flatMap(([, list]) => list.match(/\w+(?=\s*(?:,|$))/g));
  expect(names.sort()).toEqual([...VALUES, ...TYPES].sort());
  expect(source.replace(lists, "").trim()).toBe("");
});

test("the manual names each of them", () => {
  expect([...VALUES, ...TYPES].filter((name) => !MANUAL.includes(`\`${name}\``))).toEqual([]);
});
