// Prints a table for each group of servers from their records.
import { readFileSync } from "node:fs";

const labels = (file) => JSON.parse(readFileSync(new URL(file, import.meta.url), "utf8"));

/** By a mutant's id, why no client can tell it from the original. Model-labelled. */
export const EQUIVALENT = labels("equivalent.json");
/** By a mutant's id, whether its code builds a `request` to an API or handles the `reply`. Model-labelled. */
const SIDES = labels("sides.json");

/** Those that are neither found nor equivalent. */
export function openMutants({ sample = [], runs = [] }) {
  return sample.filter(({ id }) => !EQUIVALENT[id] && !runs.some(({ found }) => found.includes(id)));
}

export function describe({ id, original, replacement }) {
  const [from, to] = [original, replacement].map((code) => code.replace(/\s+/g, " "));
  // A long text is shown from a little before its change.
  const changeAt = [...from].findIndex((letter, at) => letter !== to[at]);
  const shown = (code) => code.slice(Math.max(0, changeAt - 40)).slice(0, 100);
  return `${id}\n    ${shown(from)}  →  ${shown(to)}`;
}

const explainedCases = ({ cases }) => Object.values(cases).filter((mutants) => mutants.length > 0);

/** No one mutant is behind all of its cases. */
function isWrongJoin(cause) {
  const cases = explainedCases(cause);
  return cases.length > 0 && !cases[0].some((id) => cases.every((mutants) => mutants.includes(id)));
}

function rowOf(records) {
  const sum = (all, count) => all.reduce((total, one) => total + count(one), 0);
  const share = (part, whole) => (whole ? `${part}/${whole} ${Math.round((100 * part) / whole)}%` : "");
  const copies = records.flatMap((record) => record.copies ?? []);
  const measured = copies.filter(({ coverage }) => coverage?.lines);
  const searches = records.flatMap((record) => record.copies ?? record.runs?.[0] ?? []);
  const mean = (key) => (searches[0]?.[key] ? Math.round(sum(searches, (one) => one[key]) / searches.length) : "");
  const tools = sum(searches, (one) => one.tools);
  const compared = share(tools - sum(searches, ({ notCompared }) => notCompared.length), tools);

  const mutated = records.filter(({ runs }) => runs?.length > 0);
  const runs = mutated.flatMap((record) => record.runs);
  const causes = runs.flatMap((run) => run.causes);
  const explained = causes.filter((cause) => explainedCases(cause).length > 0).length;
  const found = runs.flatMap((run) => run.found);
  const findable = [...found, ...mutated.flatMap(openMutants).map(({ id }) => id)];
  const foundIn = (side) => share(...[found, findable].map((ids) => ids.filter((id) => SIDES[id] === side).length));
  const ifMutated = (value) => (runs.length > 0 ? value : "");
  return {
    compared: searches.some(({ isUpperBound }) => isUpperBound) ? `≤ ${compared}` : compared,
    lines: share(...["covered", "lines"].map((key) => sum(measured, ({ coverage }) => coverage[key]))),
    false: copies.length > 0 ? sum(copies, ({ falseFindings }) => falseFindings.length) : "",
    found: share(found.length, findable.length),
    "in requests": foundIn("request"),
    "in replies": foundIn("reply"),
    "in run 1": ifMutated(sum(mutated, (record) => record.runs[0].found.length)),
    runs: ifMutated(runs.length),
    "causes each": found.length > 0 ? (explained / found.length).toFixed(1) : "",
    "wrong joins": ifMutated(causes.filter(isWrongJoin).length + sum(runs, ({ hidden }) => hidden.length)),
    unexplained: ifMutated(causes.length - explained),
    ...{ calls: mean("calls"), starts: mean("starts"), seconds: mean("seconds") },
  };
}

function detailsOf(record) {
  const { server, seed, copies, runs = [] } = record;
  const { notCompared = [] } = copies ?? runs[0] ?? {};
  const stateOf = ({ id }) => (runs.some(({ ran }) => ran.includes(id)) ? "ran" : "never ran");
  const lines = [
    ...(notCompared.length > 0 ? [`not compared: ${notCompared.join(", ")}`] : []),
    ...(copies?.falseFindings ?? []).map((summary) => `false: ${summary}`),
    ...runs.flatMap(({ causes }) => causes.filter(isWrongJoin)).map(({ summary }) => `wrong join: ${summary}`),
    ...runs.flatMap(({ hidden }) => hidden).map((id) => `taken for an effect of another: ${id}`),
    ...(runs.length > 0 ? openMutants(record) : []).map((one) => `not found, ${stateOf(one)}: ${describe(one)}`),
  ];
  return lines.length > 0 ? [`${server}, seed ${seed}`, ...lines.map((line) => `  ${line}`)] : [];
}

export function report(records) {
  // What the held-out servers miss is not shown, so that nothing is tuned on it by accident.
  for (const line of records.filter(({ group }) => !group.startsWith("held-out")).flatMap(detailsOf)) console.log(line);
  for (const group of new Set(records.map((record) => record.group))) {
    const own = records.filter((record) => record.group === group);
    const rows = [...new Set(own.map(({ server }) => server))].map((name) => ({
      server: name,
      ...rowOf(own.filter(({ server }) => server === name)),
    }));
    rows.push({ server: "all", ...rowOf(own) });
    const heads = Object.keys(rows[0]).filter((head) => rows.some((row) => row[head] !== ""));
    const table = [heads, ...rows.map((row) => heads.map((head) => `${row[head]}`))];
    const widths = heads.map((_, at) => Math.max(...table.map((cells) => cells[at].length)));
    console.log(`\n${group}`);
    for (const cells of table) console.log(`| ${cells.map((cell, at) => cell.padEnd(widths[at])).join(" | ")} |`);
  }
}
