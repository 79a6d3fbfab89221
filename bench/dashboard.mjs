// Measures the dashboard of a real run of 100,000 cells in Chromium. Build first. See docs/performance.md.
//   node bench/dashboard.mjs [--cases N] [--keep DIR]
import { existsSync, mkdirSync, mkdtempSync, readFileSync, rmSync, statSync, writeFileSync } from "node:fs";
import { availableParallelism, loadavg, tmpdir } from "node:os";
import { join, resolve } from "node:path";
import { fileURLToPath, pathToFileURL } from "node:url";
import { parseArgs } from "node:util";
import { execa } from "execa";
import { createJiti } from "jiti";

const CLI = fileURLToPath(new URL("../dist/cli.js", import.meta.url));
const SERVER = fileURLToPath(new URL("../test/dashboard/server.mjs", import.meta.url));
const IDS = ["typescript", "python", "go", "rust", "java"];
const TOOLS = 100;
const OPENINGS = 5;
const GOAL_MS = 2000;

const { launch } = await createJiti(import.meta.url).import("../test/dashboard/browser.ts");
const { values } = parseArgs({ options: { cases: { type: "string", default: "20000" }, keep: { type: "string" } } });
const cwd = values.keep ? resolve(values.keep) : mkdtempSync(join(tmpdir(), "rigor-bench-"));
const report = join(cwd, "test-results/report.html");

/** Every case has an answer of its own, and in one of ten an implementation differs. */
function caseAt(number) {
  const text = `Answer ${number}: ${"lorem ipsum ".repeat(8)}`;
  const odd = number % 10 === 0 && { [IDS[(number / 10) % IDS.length]]: { text: text.toUpperCase() } };
  return { name: `case ${number}`, input: { "*": { text }, ...odd } };
}

async function runMatrix() {
  const each = Math.ceil(Number(values.cases) / TOOLS);
  const tools = Array.from({ length: TOOLS }, (_, tool) => ({
    name: `tool_${tool}`,
    testCases: Array.from({ length: each }, (_, at) => caseAt(tool * each + at)),
  }));
  const implementations = IDS.map((id) => ({ id, command: process.execPath, args: [SERVER, id, `${TOOLS}`] }));
  mkdirSync(cwd, { recursive: true });
  writeFileSync(join(cwd, "mcp-rigor.json"), JSON.stringify({ implementations }));
  writeFileSync(join(cwd, "specs.json"), JSON.stringify({ isolation: "shared", tools }));
  const { exitCode, stderr } = await execa(process.execPath, [CLI, "test", "specs.json"], { cwd, reject: false });
  if (exitCode !== 1) throw new Error(`The run should diverge, but exited with ${exitCode}:\n${stderr}`);
}

/** The page's own time until the next frame is drawn: from `start`, or else from a click on `selector`. */
function drawnAfter(page, selector, start) {
  return page.evaluate(
    async ([selector, start]) => {
      const from = start ?? performance.now();
      const element = document.querySelector(selector);
      if (!element) throw new Error(`The page has no ${selector}.`);
      if (start === undefined) element.click();
      await new Promise((drawn) => requestAnimationFrame(() => setTimeout(drawn)));
      return performance.now() - from;
    },
    [selector, start],
  );
}

async function measure(browser) {
  const page = await browser.newPage({ viewport: { width: 1360, height: 860 } });
  const devTools = await page.context().newCDPSession(page);
  await devTools.send("Performance.enable", { timeDomain: "threadTicks" });
  // Unlike the clock, this changes little with the machine's load.
  const busyMs = async () =>
    1000 * (await devTools.send("Performance.getMetrics")).metrics.find(({ name }) => name === "ThreadTime").value;
  await page.goto(pathToFileURL(report).href);
  const times = {
    "open, to the drawn grid": await drawnAfter(page, ".grid .cell", 0),
    "  its main thread's CPU": await busyMs(),
    "filter for diverging": await drawnAfter(page, "[data-key='show diverging']"),
    "open a cell": await drawnAfter(page, "button.cell.differs"),
  };
  await page.close();
  return times;
}

// A kept folder's results are rendered again, and not run again.
if (existsSync(report)) await execa(process.execPath, [CLI, "report", "test-results"], { cwd, reject: false });
else await runMatrix();
const { summary } = JSON.parse(readFileSync(join(cwd, "test-results/results.json"), "utf8"));
const browser = await launch();
try {
  const runs = [];
  while (runs.length < OPENINGS) runs.push(await measure(browser));
  const megabytes = (statSync(report).size / 1e6).toFixed(1);
  console.log(`${summary.cells} cells, ${summary.diverge} diverging cases, report.html ${megabytes} MB`);
  for (const [index, name] of Object.keys(runs[0]).entries()) {
    const sorted = runs.map((times) => Math.round(times[name])).sort((a, b) => a - b);
    const median = sorted[Math.floor(OPENINGS / 2)];
    console.log(`  ${name.padEnd(24)} median ${median} ms, slowest ${sorted.at(-1)} ms of ${OPENINGS}`);
    if (index === 0 && median > GOAL_MS) process.exitCode = 1;
  }
  console.log(`Chromium ${browser.version()}, ${availableParallelism()} cores, load ${loadavg()[0].toFixed(1)}`);
} finally {
  await browser.close();
  if (!values.keep) rmSync(cwd, { recursive: true });
}
