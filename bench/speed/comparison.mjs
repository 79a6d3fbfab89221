// The rows in which servers answer differently, so that the comparison itself is measured.
import { mkdtempSync, writeFileSync } from "node:fs";
import { join } from "node:path";
import { fileURLToPath } from "node:url";
import { takeResults } from "./workloads.mjs";

const SERVER = fileURLToPath(new URL("compared-server.mjs", import.meta.url));
const ITEMS = "$.structuredContent.items";
/** Just under `limits.messageValues`. */
const WIDEST = 1_999_900;

/** A run of one tool on the given sides. It must end with `diverge` diverging cases, and with no cell that failed. */
function job({ cli, folder }, { tool, inputs, diverge, sides = ["a", "b"], compare, env, flags = [], expect }) {
  const cwd = mkdtempSync(join(folder, "job-"));
  const implementations = sides.map((id) => ({ id, command: process.execPath, args: [SERVER, "--mode", id], env }));
  const testCases = inputs.map((input, at) => ({ name: `case ${at}`, input, expect: expect?.(at) }));
  writeFileSync(join(cwd, "mcp-rigor.json"), JSON.stringify({ implementations, compare }));
  const spec = { isolation: "shared", defaults: { timeout: 300_000 }, tools: [{ name: tool, testCases }] };
  writeFileSync(join(cwd, "specs.json"), JSON.stringify(spec, null, 2));
  const check = () => {
    const { summary } = takeResults(cwd);
    if (summary.passed !== inputs.length * sides.length || summary.diverge !== diverge) {
      throw new Error(`The run did not find what it should: ${JSON.stringify(summary)}`);
    }
  };
  return { cwd, args: [cli, "test", "specs.json", ...flags], exitCode: diverge > 0 ? 1 : 0, check };
}

function growth(title, { tool, count, agrees, input, ...more }) {
  return {
    title: `${title}: ${count.toLocaleString("en")} items, and ten times as many`,
    rounds: 3,
    goals: [{ of: "10× items", over: "base", less: "start-up", most: 12 }],
    prepare(bench) {
      const sized = (count) => job(bench, { tool, inputs: [{ count, ...input }], diverge: agrees ? 0 : 1, ...more });
      return { "start-up": sized(10), base: sized(count), "10× items": sized(10 * count) };
    },
  };
}

export const comparisonRows = {
  spelled: {
    title: "4 servers, 25,000 cases in JSON: every answer spelled differently, and one in ten diverging",
    rounds: 3,
    goals: [{ of: "spelled", over: "agreeing", most: 1.3 }],
    prepare(bench) {
      const run = (side, diverge) =>
        job(bench, {
          tool: "spell",
          sides: ["a", "b", "c", "d"],
          inputs: Array.from({ length: 25_000 }, (_, number) => ({ number, side })),
          expect: (number) => ({ content: [{ type: "text", textPattern: `^message ${number}$` }] }),
          flags: ["--parallel-tests", "16"],
          diverge,
        });
      return { agreeing: run("a", 0), spelled: run(undefined, 2500) };
    },
  },
  unordered: growth("unordered, with one item changed", {
    tool: "unordered",
    count: 10_000,
    compare: { unordered: [ITEMS] },
  }),
  tolerance: growth("unordered with tolerance", {
    tool: "tolerance",
    count: 4000,
    agrees: true,
    compare: { unordered: [ITEMS], tolerance: { [ITEMS]: 0.001 } },
  }),
  noise: growth("--repeat 2, with a random field in each item", {
    tool: "noise",
    count: 4000,
    flags: ["--repeat", "2"],
  }),
  lines: growth("A text whose every line is changed and moved", { tool: "lines", count: 10_000 }),
  sqlite: growth("A table with one row changed", { tool: "rows", count: 10_000, input: { folder: "${sandbox}" } }),
  sent: growth("Requests in another order, and one changed", {
    tool: "sent",
    count: 500,
    env: { API_URL: "${upstream}" },
    flags: ["--limit", "upstreamRequests=10000"],
  }),
  widest: {
    title: "Two answers that differ throughout, each as wide as the limits allow",
    rounds: 1,
    goals: ["numbers", "lists", "records", "lines", "in text", "compared"].map((of) => ({ of, mostMB: 1000 })),
    prepare(bench) {
      const wide = (shape) => job(bench, { tool: "wide", inputs: [{ shape, count: WIDEST }], diverge: 1 });
      return {
        ...Object.fromEntries(["numbers", "lists", "records", "lines"].map((shape) => [shape, wide(shape)])),
        // The most records that `limits.comparedValues` lets through.
        compared: job(bench, { tool: "wide", inputs: [{ shape: "records", count: 666_000 }], diverge: 1 }),
        "in text": job(bench, { tool: "wideText", inputs: [{ count: WIDEST, blocks: 15 }], diverge: 1 }),
      };
    },
  },
};
