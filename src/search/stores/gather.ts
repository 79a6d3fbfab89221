// Gets the data to start from: the files of the fixture, and what the servers write when they are given several records.

import { existsSync, readFileSync } from "node:fs";
import { join, posix } from "node:path";
import { attempt } from "../../base/attempt.ts";
import { SANDBOX } from "../../base/json/placeholders.ts";
import { stringifyJson } from "../../base/json/stringify.ts";
import type { JsonObject } from "../../base/json/value.ts";
import { UUID } from "../../base/text/uuid.ts";
import { filesLeft } from "../../engine/sandbox/files-left.ts";
import { formOf } from "../../json-schema/read/form.ts";
import type { Limits } from "../../model/limits.ts";
import type { Search } from "../context.ts";
import type { Engine, Trial } from "../engine/engine.ts";
import { seemsToMake, seemsToRemove } from "../operations.ts";
import type { Example } from "../progress/tool-progress.ts";
import { type Call, capturesUsedBy, isAdmitted, lastCall } from "../scenario.ts";
import { withEverything } from "../values/boundaries.ts";
import { FRESH_NAME, renamed } from "../values/fresh-names.ts";
import { withSlotsChanged } from "../values/slots.ts";
import { type Plain, variedEntry } from "./edits.ts";
import { wholeDatabase } from "./rows.ts";

export interface Stores {
  /** Those that every server can read, by their paths. */
  shared: Record<string, Plain>;
  /** The files that every server keeps, in whatever format. */
  names: string[];
  /** One file of each folder that every server makes. */
  inFolders: string[];
}

const MOST = { files: 6, bytes: 256 * 1024, calls: 24 };
const LEAST_RECORDS = 6;
/** As a backup has, or a log of the day. */
const TIME_IN_A_NAME = /\d{8}(?![\da-f-]*-[\da-f]{12})|\d{4}-\d\d-\d\d/;
const WORDS = "apple bread cedar delta eagle flute grape house ivory jelly koala lemon maple night olive pearl".split(
  " ",
);

export async function gatherStores(search: Search, engine: Engine, ways: readonly Example[]): Promise<Stores> {
  const { setup, vocabulary, liveColumns } = search;
  const { limits } = setup.context;
  const { contents } = vocabulary;
  const given = setup.fixture === undefined ? {} : filesIn(setup.fixture, limits);
  const ofFixture = likeliestStores(given);
  const writes = writesFor(search, ways);
  const reads = ways.map(lastCall).filter((call) => !call.operation.changesState && capturesUsedBy(call).length === 0);
  const scenario = { ...contents, calls: [...writes, ...reads], endsSession: true };
  if (writes.length === 0 || !isAdmitted(scenario))
    return { shared: ofFixture, names: Object.keys(ofFixture), inFolders: [] };

  const trial = await engine.evaluate(scenario);
  const sent = stringifyJson(writes.map(({ input }) => input.arguments));
  const isOwn = ([name]: [string, Plain | undefined]): boolean =>
    !(name in given) && !(name in (contents.files ?? {})) && !name.startsWith(".git/") && !sent.includes(name);
  const left = liveColumns.map((column) =>
    Object.fromEntries(Object.entries(filesIn(engine.workers.of(column).session.sandbox, limits)).filter(isOwn)),
  );
  const [first = {}] = left;
  const folderOf = posix.dirname;
  const byFolder = new Map(Object.keys(first).map((name) => [folderOf(name), name]));
  const inFolders = [...byFolder]
    .filter(([folder]) => folder !== "." && left.every((all) => Object.keys(all).map(folderOf).includes(folder)))
    .map(([, name]) => name);
  const names = likelyStores(first).filter((name) => !name.match(FRESH_NAME) && left.every((all) => name in all));

  const [own = {}, ...others] = left.map((files) => steady(likeliestStores(files)));
  const isShared =
    others.every((other) => stringifyJson(other) === stringifyJson(own)) ||
    (await isReadByAll(likeliestStores(first), reads, trial, engine));
  return { shared: { ...ofFixture, ...(isShared && own) }, names: [...names, ...Object.keys(ofFixture)], inFolders };
}

/** Each tool that makes something is called plainly and with its options, and then those that change something are. */
function writesFor({ vocabulary }: Search, ways: readonly Example[]): Call[] {
  const writers = ways.filter((way) => {
    const { operation } = lastCall(way);
    return operation.changesState && !seemsToRemove(operation) && !way.sentRequests;
  });
  const withOptions = (way: Example): Example[] => {
    const call = lastCall(way);
    const [{ shape }, plain] = [call.operation.space, call.input.arguments];
    const form = formOf(shape, plain);
    const accepted = withSlotsChanged(plain, shape, (slot) =>
      slot.value === undefined
        ? vocabulary.acceptedFor(slot.form).find((one) => /^[\w-]{1,20}$/.test(`${one}`))
        : undefined,
    );
    const all: JsonObject[] = [accepted, plain, form ? withEverything(form, plain) : plain];
    return all.map((one) => ({ ...way, calls: way.calls.with(-1, { ...call, input: { arguments: one } }) }));
  };
  const makers = writers.filter((way) => seemsToMake(lastCall(way).operation));
  const made = (makers.length > 0 ? makers : writers).map(withOptions);
  const rounds = [0, 1, 2].flatMap((round) => made.map((forms) => forms[round] as Example));
  const all = [
    ...rounds,
    ...writers.filter((way) => !makers.includes(way)),
    ...(rounds.length < LEAST_RECORDS ? rounds : []),
  ];
  const calls: Call[] = [];
  for (const way of all.filter(isAdmitted))
    if (calls.length < MOST.calls) calls.push(...renamed(way, vocabulary.names).calls);
  return calls;
}

/** Whether each server finds as much in the first one's store as it did in its own. If not, their formats differ. */
async function isReadByAll(stores: Stores["shared"], reads: Call[], written: Trial, engine: Engine): Promise<boolean> {
  if (reads.length === 0 || Object.keys(stores).length === 0) return false;
  const { files, fixture } = written.scenario;
  const entries = Object.entries(stores).map(([name, plain]) => [name, variedEntry(name, { plain, edits: [] })]);
  const scenario = { files: { ...files, ...Object.fromEntries(entries) }, fixture, calls: reads };
  const read = await engine.evaluate(scenario, { start: "fresh" });
  const asked = stringifyJson(reads.map(({ input }) => input.arguments));
  const shownBy = ({ cells }: Trial, id: string): number => {
    const said = stringifyJson(cells.get(id)?.answer?.steps.slice(-reads.length) ?? []);
    return new Set(said.match(FRESH_NAME)?.filter((name) => !asked.includes(name))).size;
  };
  const ids = [...written.cells.keys()];
  return ids.every((id) => shownBy(read, id) > 0 && 2 * shownBy(read, id) >= shownBy(written, id));
}

/** Only texts and SQLite files that are small enough have a value. */
function filesIn(folder: string, limits: Limits): Record<string, Plain | undefined> {
  const entries = Object.entries(attempt(() => filesLeft(folder, limits)) ?? {}).flatMap(([name, file]) => {
    const { kind, text, database, bytes = text?.length ?? 0 } = file;
    const [path, log] = [join(folder, name), join(folder, `${name}-wal`)];
    const read = (): Plain | undefined => {
      if (!database?.tables) return text ? { text: text.replaceAll(folder, SANDBOX) } : undefined;
      return { database: wholeDatabase(readFileSync(path), existsSync(log) ? readFileSync(log) : undefined) };
    };
    return kind === "file" ? [[name, bytes <= MOST.bytes ? attempt(read) : undefined]] : [];
  });
  return Object.fromEntries(entries);
}

/** The outermost first. */
function likelyStores(files: Record<string, unknown>): string[] {
  const depthOf = (name: string): number => name.split("/").length;
  const names = Object.keys(files).filter((name) => !TIME_IN_A_NAME.test(name) && !/^\.git\/|\.log$/.test(name));
  return names.sort((a, b) => depthOf(a) - depthOf(b));
}

function likeliestStores(files: Record<string, Plain | undefined>): Stores["shared"] {
  const readable = likelyStores(files).flatMap((name): [string, Plain][] => (files[name] ? [[name, files[name]]] : []));
  return Object.fromEntries(readable.slice(0, MOST.files));
}

/** With names, ids and times that are the same in every run. A date in the past also shows a server that overwrites it. */
function steady(stores: Stores["shared"]): Stores["shared"] {
  const numbering = (spell: (number: number) => string) => {
    const met: string[] = [];
    return (text: string): string => spell(met.includes(text) ? met.indexOf(text) : met.push(text) - 1);
  };
  const word = numbering((at) => `${WORDS[at % WORDS.length]}${"s".repeat(at / WORDS.length)}`);
  const uuid = numbering((at) => `00000000-0000-4000-8000-${String(at + 1).padStart(12, "0")}`);
  const rewrite = (text: string): string =>
    text
      .replace(FRESH_NAME, word)
      .replace(new RegExp(UUID, "g"), uuid)
      .replace(/\b\d{4}-\d\d-\d\d/g, "2024-01-15")
      .replace(/(?<=2024-01-15[T ])\d\d:\d\d:\d\d(\.\d+)?/g, (time) => "10:20:30.123456789".slice(0, time.length));
  const entries = Object.entries(stores).map(([name, plain]) =>
    "text" in plain ? [rewrite(name), { text: rewrite(plain.text) }] : [name, plain],
  );
  return Object.fromEntries(entries);
}
