// Lists the mutants of a server in a seeded order, and puts some into a copy of it.
import { createHash } from "node:crypto";
import { readFileSync, writeFileSync } from "node:fs";
import { join } from "node:path";
import { fileURLToPath } from "node:url";
import { execaSync } from "execa";
import { globSync } from "tinyglobby";
import { javascriptMutants } from "./javascript-mutants.mjs";

const PYTHON_MUTATOR = fileURLToPath(new URL("python_mutants.py", import.meta.url));
const HABITS = ["Falsy", "Trim", "Default", "OffByOne", "Sort", "DroppedField", "Encoding", "Text"];
/** All other operators together are drawn this many times as often as one habit. */
const WEIGHT_OF_OTHERS = 3;

/**
 * Each is `{ id, operator, file, start, end, original, replacement, isStatement, scope }`. The id is its place and its
 * operator, and `scope` is where its function starts.
 */
async function mutantsOf(server) {
  const cwd = server.home(server.name);
  const files = globSync(server.files, { cwd }).sort();
  const { notServing = [] } = server;
  const python = () => execaSync("python3", [PYTHON_MUTATOR, notServing.join(), ...files], { cwd }).stdout;
  const ofPython = server.language === "python" ? JSON.parse(python()) : undefined;

  const mutants = [];
  const counts = new Map();
  for (const file of files) {
    const text = readFileSync(join(cwd, file), "utf8");
    const lineStarts = [0, ...[...text.matchAll(/\n/g)].map(({ index }) => index + 1)];
    for (const mutant of ofPython?.[file] ?? (await javascriptMutants(file, text, notServing, server.bundled))) {
      const line = lineStarts.findLastIndex((start) => start <= mutant.start);
      const place = `${server.name}/${file}:${line + 1}:${mutant.start - lineStarts[line] + 1} ${mutant.operator}`;
      const count = (counts.get(place) ?? 0) + 1;
      counts.set(place, count);
      const id = count > 1 ? `${place} ${count}` : place;
      mutants.push({ id, file, original: text.slice(mutant.start, mutant.end), ...mutant });
    }
  }
  return mutants;
}

/** The first `count` for this seed. The habits take turns, and no two overlap or lie in one function while others wait. */
export async function drawMutants(server, seed, count) {
  const digestOf = (text) => createHash("sha256").update(`${seed}${text}`).digest().readUInt32BE() / 2 ** 32;
  const drawn = new Map();
  const turnOf = (key) => drawn.set(key, (drawn.get(key) ?? -1) + 1).get(key);
  const inOrder = (all, keyOf) =>
    all
      .map((mutant) => ({ mutant, key: keyOf(mutant) }))
      .sort((a, b) => a.key - b.key)
      .map(({ mutant }) => mutant);

  const shuffled = inOrder(await mutantsOf(server), ({ id }) => digestOf(id));
  const byHabit = inOrder(shuffled, ({ operator }) =>
    HABITS.includes(operator) ? turnOf(operator) + digestOf(operator) : turnOf("other") / WEIGHT_OF_OTHERS,
  );
  const sample = [];
  for (const mutant of inOrder(byHabit, ({ file, scope }) => turnOf(`${file}:${scope}`))) {
    if (sample.length === count) break;
    const overlaps = ({ file, start, end }) => file === mutant.file && start < mutant.end && mutant.start < end;
    if (!sample.some(overlaps)) sample.push({ number: sample.length, ...mutant });
  }
  return sample;
}

/** See mistakes.mjs. */
export function writtenMutants(server, mistakesByFile) {
  const mutants = Object.entries(mistakesByFile).flatMap(([file, mistakes]) => {
    const text = readFileSync(join(server.home(server.name), file), "utf8");
    return mistakes.map(([what, after, original, replacement]) => {
      const start = text.indexOf(original, text.indexOf(after));
      if (start === -1 || !text.includes(after)) throw new Error(`${file} has no ${original} after ${after}.`);
      return { id: `${server.name}/${what}`, file, original, replacement, start, end: start + original.length };
    });
  });
  return mutants.map((mutant, number) => ({ number, ...mutant }));
}

/** The preloads define `mutant_ran`, which notes the number and gives back a function that returns its argument. */
function marked({ number, replacement, isStatement }, language) {
  if (!isStatement) return `mutant_ran(${number})((${replacement}))`;
  return language === "python" ? `mutant_ran(${number}); ${replacement}` : `{ mutant_ran(${number}); ${replacement} }`;
}

export function applyMutants(copy, mutants, language) {
  for (const mutant of mutants.toSorted((a, b) => b.start - a.start)) {
    const path = join(copy, mutant.file);
    const text = readFileSync(path, "utf8");
    writeFileSync(path, text.slice(0, mutant.start) + marked(mutant, language) + text.slice(mutant.end));
  }
}
