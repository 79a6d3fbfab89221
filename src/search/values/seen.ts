import { take } from "../../base/iterate.ts";
import { escapePlaceholders, SANDBOX } from "../../base/json/placeholders.ts";
import { stringifyJson } from "../../base/json/stringify.ts";
import { type Json, type JsonObject, mapStrings, member } from "../../base/json/value.ts";
import { EARLIER_ID } from "../../compare/answers/masks.ts";
import { affinity, isReferring, linksToAThing, OF_THE_SAME_NAME, type ValueOrigin } from "../../ids/affinity.ts";
import { leavesOf, valuesIn } from "../../ids/leaves.ts";
import { isCountName, isIdName, singularWordsOf } from "../../ids/names.ts";
import { nounsOf } from "../../ids/verbs.ts";
import { type Form, fits } from "../../json-schema/read/form.ts";
import type { Walk, WalkStep } from "../engine/walk.ts";
import type { Call } from "../scenario.ts";
import { FRESH_NAME } from "./fresh-names.ts";

/** A value that the servers hold, or have held, in a walk. */
export interface SeenValue extends ValueOrigin {
  /** As a spec would write it. */
  value: Json;
  /** What it stands for, where it is a capture. */
  example?: Json;
  /** It differs between the servers. */
  isOpaque?: boolean;
  /** A call that only reads has sent it, so the servers need not hold it. */
  wasOnlyAsked?: boolean;
  /** It is a path that was sent, with the ending that the servers have added to it. */
  hasItsOwnEnding?: boolean;
  /** Equal for values that belong together, such as the fields of one record, or a file and its lines. */
  record: unknown;
}

export interface Offer extends SeenValue {
  affinity: number;
}

const LONGEST_TEXT = 600;
const LONGEST_DOCUMENT = 4000;
const MOST_DOCUMENTS = 4;
/** Several lines, JSON, XML, or encoded bytes. */
const DOCUMENT = /\n|^[[{<]|^\S{100}/;
const EXPORTING = /export|dump|serial/i;
const LONGEST_SEARCHED = 100_000;
const MOST_OF_A_NAME = 40;
/** Each is compared with all that are known, and an answer may have any number of names. */
const MOST_VALUES = { ofAnAnswer: 500, inAll: 2000 };
const MOST_FROM_PROSE = 8;
const QUOTED_OR_LAST_WORD = /(?<=["'`])[^\s"'`][^\n"'`]{0,60}(?=["'`])|[^\s"'`]+$/gm;
const NAME_AFTER_A_WORD = new RegExp(`(\\w+) +(${FRESH_NAME.source})`, "g");
const KEY_AND_VALUE = /(\w{1,40})["']? ?[:=] ?["']?([\w-]{1,60})(?=["',]|$)/gm;
const WORD_WITH_DIGITS = /(?=[a-z]{0,40}\d)[a-z\d]{4,}/gi;
const HOLDER = /(?:^|\.)(?!(?:text|structuredContent|data|results?|items?|records?)\b)(\w+)(?:\[\d+\])?\.\w+$/;

const known = new WeakMap<Walk, Seen>();

/** What the calls of a walk have sent and been told so far. */
export function seenIn(walk: Walk): Seen {
  const seen = known.get(walk) ?? new Seen();
  known.set(walk, seen);
  for (const step of walk.steps.slice(seen.steps))
    seen.add(step, (walk.contents.files ?? walk.contents.fixture) !== undefined);
  return seen;
}

/** Values for later calls to use. */
export class Seen {
  /** The objects that were sent or given, whole. */
  readonly objects: JsonObject[] = [];
  /** The long texts that calls have given, whole, the latest first. An update or an import may want one back. */
  readonly documents: string[] = [];
  steps = 0;
  /** The latest last. */
  #values: SeenValue[] = [];
  readonly #files = new Map<string, string | undefined>();

  /** Where no tool takes a path, the only files are the server's own, and are not read. */
  add(step: Pick<WalkStep, "call" | "cells" | "changed" | "isRefused">, readsFiles = false): void {
    const { call, cells, changed, isRefused } = step;
    const [first, ...others] = cells.values();
    const from = call.operation.name;
    this.steps++;
    for (const [path, { text }] of Object.entries((readsFiles && first?.answer?.files) || {})) {
      // A name or a line with a time in it is only this server's.
      const theirs = others.map(({ answer }) => answer?.files?.[path]);
      if (theirs.every(Boolean)) this.#addFile(path, theirs.every((one) => one?.text === text) ? text : undefined);
    }
    if (isRefused) return;

    const examples = (call.takes ?? []).map(({ example }) => example);
    const ofOthers = others.map(({ answer }) =>
      stringifyJson(answer?.steps[0]?.result ?? null).slice(0, LONGEST_SEARCHED),
    );
    // A time or an id that only one server has given would mean nothing to the others.
    const isItsOwn = (value: Json): boolean =>
      typeof value === "string" &&
      (value.match(WORD_WITH_DIGITS) ?? []).some((word) => ofOthers.some((text) => !text.includes(word)));
    const withoutItsOwn = (object: Json): Json => asWritten(mapStrings(object, (text) => (isItsOwn(text) ? "" : text)));
    const leaves = leavesOf(first?.answer?.steps[0]?.result ?? null);
    for (const { name, value, holder, isProse } of take(leaves, MOST_VALUES.ofAnAnswer)) {
      const pieces = isProse ? String(value).slice(0, LONGEST_TEXT).match(QUOTED_OR_LAST_WORD) : [value];
      for (const piece of pieces?.slice(-MOST_FROM_PROSE) ?? []) {
        if (!examples.includes(piece) && !isItsOwn(piece))
          this.#addValue({ value: asWritten(piece), name: isProse ? "" : name, from, record: holder });
      }
      if (holder && holder !== this.#lastHolder) this.#addObject(holder, withoutItsOwn);
    }
    if (!call.operation.changesState || EXPORTING.test(from))
      this.#addDocuments(first?.answer?.steps[0]?.result ?? null);
    const written = [...changed.values()].flat().map((path) => `${SANDBOX}/${escapePlaceholders(path)}`);
    for (const { name, value, holder } of valuesIn(call.input.arguments)) {
      // As in `CREATE TABLE name`.
      for (const [, word = "", inner = ""] of String(value).slice(0, LONGEST_TEXT).matchAll(NAME_AFTER_A_WORD)) {
        this.#addValue({ value: inner, name: `${word} name`, from, record: holder });
      }
      const longer = written.find((path) => path.replace(/\.\w+$/, "") === value && !written.includes(value));
      this.#addValue({
        value: longer ?? value,
        hasItsOwnEnding: longer !== undefined,
        name,
        from,
        record: holder,
        wasOnlyAsked: !call.operation.changesState && !this.#holds(value),
      });
      if (holder && holder !== this.#lastHolder) this.#addObject(holder, (same) => same);
    }
    for (const { capture, example } of (call.takes ?? []).toReversed()) {
      const thing = singularWordsOf(HOLDER.exec(capture.path)?.[1] ?? "").at(-1);
      const id = { value: `\${${capture.name}}`, example, thing, isId: true, isOpaque: capture.opaque };
      this.#addValue({ ...id, name: capture.name.replace(/\d+$/, ""), from, record: call.input.arguments });
    }
  }

  /** What will have been seen once this call is sent, less its answer. */
  with(call: Call): Seen {
    const next = new Seen();
    next.#values = [...this.#values];
    next.add({ call, cells: new Map(), changed: new Map(), isRefused: false });
    return next;
  }

  has(value: Json | undefined): boolean {
    return this.#values.some((one) => one.value === value);
  }

  #holds(value: Json): boolean {
    return this.#values.some((one) => one.value === value && !one.wasOnlyAsked);
  }

  /** What an argument could take, the likeliest first. Of equals, the latest is. */
  offersFor(tool: string, form: Form): Offer[] {
    const fitting = this.#values.flatMap((one) => {
      if (fits(form, form.role ? one.value : (one.example ?? one.value))) return one;
      // An id may be given as a number and asked for as a text, or the other way round.
      const isNamesake = affinity(tool, form.name, one) >= OF_THE_SAME_NAME;
      const text = one.isId ? (one.isOpaque ? "" : String(one.example)) : isNamesake ? String(one.value) : "";
      const value = form.type === "string" ? text : Number(text);
      // A capture of the right type holds in other walks too.
      const isCaptured = (): boolean =>
        this.#values.some(({ isId, example, from }) => isId && example === value && from === one.from);
      return /^\d+$/.test(text) && fits(form, value) && !isCaptured() ? { ...one, value, example: undefined } : [];
    });
    return fitting
      .filter((one) => mayTake(form, one))
      .map((one) => ({ ...one, affinity: affinity(tool, form.name, one) }))
      .reverse()
      .sort((a, b) => b.affinity - a.affinity);
  }

  #addFile(path: string, text: string | undefined): void {
    if (this.#files.has(path) && this.#files.get(path) === text) return;
    this.#files.set(path, text);
    const own = { from: "file", record: `${SANDBOX}/${escapePlaceholders(path)}` };
    this.#addValue({ ...own, name: "file", value: own.record });
    const lines = (text ?? "").slice(0, LONGEST_TEXT).split(/\r?\n/).filter(Boolean);
    for (const line of lines.length > 0 ? [...lines.slice(0, 4), lines.slice(0, 2).join("\n")] : []) {
      this.#addValue({ ...own, name: "line of file", value: asWritten(line) });
    }
    for (const [, name = "", value = ""] of (text ?? "").slice(0, LONGEST_DOCUMENT).matchAll(KEY_AND_VALUE))
      this.#addValue({ ...own, name, value: asWritten(value) });
  }

  #addDocuments(result: Json): void {
    const [block] = [member(result, "content") ?? member(result, "contents")].flat();
    const texts = [member(block, "text"), ...[...leavesOf(result)].map(({ value }) => value)];
    const documents = texts.filter(
      (text) =>
        typeof text === "string" &&
        DOCUMENT.test(text) &&
        text.length <= LONGEST_DOCUMENT &&
        !text.includes(EARLIER_ID),
    );
    this.documents.unshift(...documents.reverse().map((text) => asWritten(text as string) as string));
    this.documents.splice(MOST_DOCUMENTS);
  }

  #addValue(given: SeenValue): void {
    // A list repeats an id such as `T1`, and a call that sent it so would seem to need no other.
    const isItsCapture = ({ example }: SeenValue): boolean => example === given.value && /\D/.test(`${example}`);
    const seen = { ...given, value: this.#values.find(isItsCapture)?.value ?? given.value };
    if (typeof seen.value === "string" && (seen.value.length > LONGEST_TEXT || seen.value.includes(EARLIER_ID))) return;
    // An id stays one, and stays that of what gave it, when an answer or a call repeats it.
    const { isId, isOpaque, example, from, thing } =
      this.#values.find((one) => one.isId && one.value === seen.value) ?? seen;
    const hasItsOwnEnding =
      seen.hasItsOwnEnding || this.#values.some((one) => one.hasItsOwnEnding && one.value === seen.value);
    const namesakes = this.#values.filter(({ name }) => name === seen.name);
    const same = namesakes.find(({ value }) => value === seen.value);
    const oldest = this.#values.length >= MOST_VALUES.inAll ? this.#values.find((one) => !one.isId) : undefined;
    const dropped = same ?? (namesakes.length >= MOST_OF_A_NAME ? namesakes[0] : oldest);
    if (dropped) this.#values = this.#values.filter((one) => one !== dropped);
    this.#values.push({ ...seen, isId, isOpaque, example, from, thing, hasItsOwnEnding });
  }

  #lastHolder: JsonObject | undefined;

  #addObject(object: JsonObject, rewrite: (value: Json) => Json): void {
    this.#lastHolder = object;
    if (stringifyJson(object).length > LONGEST_TEXT) return;
    if (this.objects.push(rewrite(object) as JsonObject) > MOST_OF_A_NAME) this.objects.shift();
  }
}

/** Those that are as likely as the first. */
export function likeliestOf(offers: readonly Offer[]): Offer[] {
  return offers.filter(({ affinity }) => affinity === offers[0]?.affinity);
}

/** An id or a path of each server's own may only name something. As content, it would make them store different things. */
function mayTake(form: Form, { value, name: seenAs, from, isId, isOpaque }: SeenValue): boolean {
  const { name, role } = form;
  if (isId && isCountName(name)) return false;
  if (String(value).includes(SANDBOX)) return role !== undefined || (isIdName(name) && isIdName(seenAs));
  const holdsCapture = isId ? isOpaque : /(?<!\$)\$\{/.test(String(value));
  if (!holdsCapture || linksToAThing(form)) return true;
  const word = singularWordsOf(name).at(-1) ?? "";
  return nounsOf(from).includes(word) || isReferring(word);
}

/** A value from an answer as an argument. Only the stand-ins for the sandbox and for ids stay placeholders. */
function asWritten(value: Json): Json {
  return mapStrings(value, (text) => text.replace(/\$\{(?!(?:sandbox|[a-z_]+\d+)\})/g, () => "$${"));
}
