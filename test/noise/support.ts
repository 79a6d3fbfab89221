import { compareAnswers } from "../../src/compare/answers/compare.ts";
import { findNoise, withRulesOf } from "../../src/noise/find.ts";
import { caseRules, places } from "../compare/answers/support.ts";

export const START = Date.UTC(2031, 4, 17, 23, 59, 50);

/** Seeded, in [0, 1). */
export function randomOf(seed) {
  let state = seed * 7919 + 13;
  return () => {
    state = (Math.imul(state, 1664525) + 1013904223) >>> 0;
    return (Math.imul(state ^ (state >>> 15), 0x85ebca6b) >>> 0) / 2 ** 32;
  };
}

/** What a server can draw on in one run. Its clock goes past midnight after a few. */
export function worldOf(seed, start = START) {
  const random = randomOf(seed);
  const whole = (below) => Math.floor(random() * below);
  const of = (characters, length) => Array.from({ length }, () => characters[whole(characters.length)]).join("");
  const hex = (length) => of("0123456789abcdef", length);
  const LETTERS = "abcdefghijklmnopqrstuvwxyz0123456789";
  const world = {
    now: start,
    random,
    whole,
    hex,
    uuid: () => [8, 4, 4, 4, 12].map(hex).join("-"),
    word: (length) => of(LETTERS, length),
    nanoid: () => of(`${LETTERS}${LETTERS.toUpperCase()}_-`, 21),
    base64: () => `${of(`${LETTERS}${LETTERS.toUpperCase()}+/`, 22)}==`,
    tempName: () => `tmp${of(`${LETTERS}_`, 8)}`,
    shuffled: (items) =>
      items
        .map((item) => [random(), item])
        .sort(([a], [b]) => a - b)
        .map(([, item]) => item),
    iso: (ahead = 0) => new Date(world.now + ahead).toISOString(),
    /** Runs a server, which is a function from the world to its answer. */
    run(server) {
      const from = world.now + 500 + whole(3000);
      world.now = from + whole(40);
      return { ...server(world), time: { since: start, from, to: world.now + whole(40), zone: 0 } };
    },
  };
  return world;
}

export const optionsOf = (noises = []) => ({ rules: withRulesOf(noises, caseRules()), redact: (same) => same });

export function noiseOf(world, servers, runs = 3, reference?, sent?) {
  const sides = servers.map((server, at) => ({
    id: "abc"[at],
    answers: Array.from({ length: runs }, () => world.run(server)),
  }));
  return findNoise(sides, optionsOf(), reference, sent);
}

/** Where new runs of the servers differ, with the noise set aside. */
export function differencesOf(world, servers, noises) {
  const answers = servers.map((server) => world.run(server));
  const columns = answers.map((answer, at) => ({ id: "abc"[at], real: answer, shown: answer }));
  return places(compareAnswers(columns, optionsOf(noises)));
}
