// Measures `explore` on mechanical mutants of published servers. Build first. See docs/explore.md.
//   node bench/mutation.mjs [SERVER…] [--sample tuning|first|second] [--seed N] [--again] [--packs N] [--budget TIME]
// It keeps its progress, and goes on from there. `--again` gives the survivors another run, and `--packs` stops
// after so many runs. `--budget` goes to `explore`, for a machine that is busy with other work.
import { createHash } from "node:crypto";
import { existsSync, mkdirSync, readFileSync, writeFileSync } from "node:fs";
import { join } from "node:path";
import { parseArgs } from "node:util";
import { mutantsOf, overlap } from "./mutation/mutants.mjs";
import { explorePack } from "./mutation/runs.mjs";
import { INSTALLED, install, SERVERS } from "./mutation/servers.mjs";

const PACK = 20;
/** They take the place of mutants that are passed over. */
const SPARES = 5;
const LABELS = JSON.parse(readFileSync(new URL("mutation/survivors.json", import.meta.url), "utf8"));

const { values, positionals } = parseArgs({
  allowPositionals: true,
  options: {
    sample: { type: "string", default: "second" },
    seed: { type: "string", default: "1" },
    packs: { type: "string" },
    budget: { type: "string" },
    again: { type: "boolean" },
  },
});
const names = positionals.length > 0 ? positionals : Object.keys(SERVERS);
if (!["tuning", "first", "second"].includes(values.sample) || names.some((name) => !SERVERS[name])) {
  throw new Error(`--sample is tuning, first or second, and the servers are ${Object.keys(SERVERS).join(", ")}.`);
}
const folder = join(INSTALLED, "progress", `${values.sample}-${values.seed}`);
let packsLeft = Number(values.packs ?? Number.POSITIVE_INFINITY);
const digestOf = (text) => createHash("sha256").update(text).digest().readUInt32BE();

/** With one seed the three samples share no mutant, so that what was learnt from some can be measured on another. */
async function candidatesOf(name) {
  const half = (await mutantsOf(name))
    .filter(({ id }) => digestOf(id) % 2 === (values.sample === "tuning" ? 0 : 1))
    .sort((a, b) => digestOf(values.seed + a.id) - digestOf(values.seed + b.id));
  const forTheFirst = SERVERS[name].sample + SPARES;
  if (values.sample === "tuning") return half;
  return values.sample === "first" ? half.slice(0, forTheFirst) : half.slice(forTheFirst);
}

/** Mutants for one port. Those that have had the fewest runs go first. */
function packOf(open, runs, most) {
  const runsOf = ({ id }) => runs[id] ?? 0;
  const ordered = open.toSorted((a, b) => runsOf(a) - runsOf(b));
  const pack = [];
  for (const mutant of ordered) {
    if (pack.length < most && !pack.some((other) => overlap(mutant, other))) pack.push(mutant);
  }
  return pack;
}

/** One mutant can hide another, so a mutant survives only a run that found no difference at all, or one of its own. */
async function measure(name) {
  const file = join(folder, `${name}.json`);
  const candidates = await candidatesOf(name);
  const progress = existsSync(file)
    ? JSON.parse(readFileSync(file, "utf8"))
    : { found: {}, survived: [], passedOver: [], runs: {} };
  if (values.again) progress.survived = [];

  for (let most = PACK; ; ) {
    writeFileSync(file, JSON.stringify(progress, null, 2));
    const sample = candidates.filter(({ id }) => !progress.passedOver.includes(id)).slice(0, SERVERS[name].sample);
    const open = sample.filter(({ id }) => !progress.found[id] && !progress.survived.includes(id));
    if (open.length === 0) return { name, sample, ...progress };
    if (packsLeft-- === 0) process.exit(3);

    const pack = packOf(open, progress.runs, most);
    const ids = pack.map(({ id }) => id);
    const { found, passedOver, effort, differs } = await explorePack(name, pack, values);
    progress.passedOver.push(...passedOver);
    if (passedOver.length > 0) continue;

    console.error(`${name}: ${Object.keys(found).length} of ${pack.length} found, with ${effort}`);
    Object.assign(progress.found, found);
    for (const id of ids) progress.runs[id] = (progress.runs[id] ?? 0) + 1;
    if (Object.keys(found).length > 0) continue;
    // Its cases need two mutants at once, so those have to be parted.
    if (differs && pack.length > 1) most = Math.ceil(pack.length / 2);
    else progress.survived.push(...ids);
  }
}

function rowOf({ sample, survived }) {
  const labelled = (label) => survived.filter((id) => LABELS[id]?.startsWith(`${label}:`)).length;
  const [found, equivalent] = [sample.length - survived.length, labelled("equivalent")];
  const share = `${Math.round((100 * found) / (sample.length - equivalent))}%`;
  const [guarded, missed] = [labelled("out of bounds"), labelled("missed")];
  const unread = survived.length - equivalent - guarded - missed;
  return {
    mutants: sample.length,
    equivalent,
    found,
    "out of bounds": guarded,
    missed,
    unread,
    "found of the others": share,
  };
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
