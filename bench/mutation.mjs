// Measures `explore` on mechanical mutants of published servers. Build first. See docs/explore.md.
//   node bench/mutation.mjs [SERVER…] [--half tuning|fresh] [--seed N] [--again]
// It keeps its progress, and goes on from there. `--again` gives the survivors another run.
import { createHash } from "node:crypto";
import { existsSync, mkdirSync, readFileSync, writeFileSync } from "node:fs";
import { join } from "node:path";
import { parseArgs } from "node:util";
import { mutantsOf, overlap } from "./mutation/mutants.mjs";
import { foundAmong, withSameSurface } from "./mutation/runs.mjs";
import { INSTALLED, install, SERVERS } from "./mutation/servers.mjs";

const PACK = 10;
const LABELS = JSON.parse(readFileSync(new URL("mutation/survivors.json", import.meta.url), "utf8"));

const { values, positionals } = parseArgs({
  allowPositionals: true,
  options: {
    half: { type: "string", default: "fresh" },
    seed: { type: "string", default: "1" },
    again: { type: "boolean" },
  },
});
const names = positionals.length > 0 ? positionals : Object.keys(SERVERS);
if (!["tuning", "fresh"].includes(values.half) || names.some((name) => !SERVERS[name])) {
  throw new Error(`--half is tuning or fresh, and the servers are ${Object.keys(SERVERS).join(", ")}.`);
}
const folder = join(INSTALLED, "progress", `${values.half}-${values.seed}`);
const digestOf = (text) => createHash("sha256").update(text).digest().readUInt32BE();

/** A mutant is always in the same half, so that what was learnt from one half can be measured on the other. */
async function candidatesOf(name) {
  return (await mutantsOf(name))
    .filter(({ id }) => digestOf(id) % 2 === (values.half === "tuning" ? 0 : 1))
    .sort((a, b) => digestOf(values.seed + a.id) - digestOf(values.seed + b.id));
}

/** Those that do not start, or list other tools, are passed over: `diff` finds them with no input at all. */
async function sampleOf(name, candidates) {
  const sample = [];
  for (const left = [...candidates]; left.length > 0 && sample.length < SERVERS[name].sample; ) {
    const batch = left.splice(0, Math.min(PACK, SERVERS[name].sample - sample.length));
    sample.push(...(await withSameSurface(name, batch)));
  }
  return sample.map(({ id }) => id);
}

/** Mutants for one port. Those that have been hidden most often go last, and with the fewest others. */
function packOf(open, runs) {
  const runsOf = ({ id }) => runs[id] ?? 0;
  const ordered = open.toSorted((a, b) => runsOf(a) - runsOf(b));
  const pack = [];
  for (const mutant of ordered) {
    if (pack.length < PACK && !pack.some((other) => overlap(mutant, other))) pack.push(mutant);
  }
  return pack;
}

/** One mutant can hide another, so a mutant survives only a run in which none of its pack was found. */
async function measure(name) {
  const file = join(folder, `${name}.json`);
  const candidates = await candidatesOf(name);
  const progress = existsSync(file)
    ? JSON.parse(readFileSync(file, "utf8"))
    : { sample: await sampleOf(name, candidates), found: {}, survived: [], runs: {} };
  if (values.again) progress.survived = [];
  const sample = candidates.filter(({ id }) => progress.sample.includes(id));

  for (;;) {
    writeFileSync(file, JSON.stringify(progress, null, 2));
    const open = sample.filter(({ id }) => !progress.found[id] && !progress.survived.includes(id));
    if (open.length === 0) return { name, sample, ...progress };
    const pack = packOf(open, progress.runs);
    const { found, saved, seconds } = await foundAmong(name, pack, values.seed);
    console.error(`${name}: ${found.size} of ${pack.length} found, by ${saved} cases in ${Math.round(seconds)} s`);

    Object.assign(progress.found, Object.fromEntries(found));
    for (const { id } of pack) progress.runs[id] = (progress.runs[id] ?? 0) + 1;
    if (found.size === 0) progress.survived.push(...pack.map(({ id }) => id));
  }
}

function rowOf({ sample, survived }) {
  const labelled = (label) => survived.filter((id) => LABELS[id]?.startsWith(`${label}:`)).length;
  const [found, equivalent] = [sample.length - survived.length, labelled("equivalent")];
  const share = `${Math.round((100 * found) / (sample.length - equivalent))}%`;
  const [guarded, missed] = [labelled("out of bounds"), labelled("missed")];
  const unread = survived.length - equivalent - guarded - missed;
  return { mutants: sample.length, equivalent, found, "out of bounds": guarded, missed, unread, "found of the others": share };
}

install();
mkdirSync(folder, { recursive: true });
const results = [];
for (const name of names) results.push(await measure(name));

const oneLine = (code) => code.replace(/\s+/g, " ").slice(0, 90);
for (const { sample, survived } of results) {
  for (const { id, original, replacement } of sample.filter(({ id }) => survived.includes(id))) {
    console.log(`${id}\n    ${LABELS[id] ?? `${oneLine(original)}  →  ${oneLine(replacement)}`}`);
  }
}
const all = { sample: results.flatMap(({ sample }) => sample), survived: results.flatMap(({ survived }) => survived) };
console.table({ ...Object.fromEntries(results.map((result) => [result.name, rowOf(result)])), all: rowOf(all) });
