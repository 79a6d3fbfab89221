import { escapePlaceholders } from "../../base/json/placeholders.ts";
import { stringifyJson } from "../../base/json/stringify.ts";
import { type Json, type JsonObject, mapStrings } from "../../base/json/value.ts";
import { SANDBOX } from "../../json-schema/values/places.ts";
import type { FileState } from "../../model/answer.ts";
import type { Trial } from "../run/sessions.ts";
import { isAccepted } from "../run/sessions.ts";
import type { Call } from "../scenario.ts";
import { leavesOf, valuesIn } from "./leaves.ts";

/** A value that the servers hold, or have held, in this walk. */
export interface SeenValue {
  /** As a spec would write it. */
  value: Json;
  /** The argument or field that it stood in. */
  name: string;
  /** The operation that took or gave it. */
  from: string;
  /** Equal for values that belong together, such as the fields of one record, or a file and its lines. */
  record: unknown;
  isId?: boolean;
}

const LONGEST_TEXT = 600;
const MOST_OF_A_NAME = 40;
const MOST_FROM_PROSE = 8;
const QUOTED_OR_LAST_WORD = /(?<=["'`])[^\s"'`][^\n"'`]{0,60}(?=["'`])|[^\s"'`]+$/gm;

/** What the calls of one walk have sent and been told, for later calls to use. */
export class Seen {
  /** By name, the latest last. */
  readonly values = new Map<string, SeenValue[]>();
  /** The objects that were sent or given, whole. */
  readonly objects: JsonObject[] = [];
  readonly #files = new Map<string, string | undefined>();

  add(call: Call, { cells, scenario }: Trial): void {
    const from = call.operation.name;
    const [first] = cells.values();
    if (!first?.answer) return;
    // Where no tool takes a path, the only files are the server's own.
    if (scenario.files) this.#addFiles(first.answer.files ?? {});
    if (![...cells.values()].some(isAccepted)) return;

    const sent = call.input.arguments;
    for (const { name, value, holder } of valuesIn(sent)) {
      this.#addValue({ value, name, from, record: holder });
      this.#addObject(holder);
    }
    for (const { capture } of call.takes ?? []) {
      const name = capture.name.replace(/\d+$/, "");
      this.#addValue({ value: `\${${capture.name}}`, name, from, record: sent, isId: true });
    }

    const examples = (call.takes ?? []).map(({ example }) => example);
    for (const { name, value, holder, isProse } of leavesOf(first.answer.steps[0]?.result ?? null)) {
      const pieces = isProse ? String(value).slice(0, LONGEST_TEXT).match(QUOTED_OR_LAST_WORD) : [value];
      for (const piece of pieces?.slice(-MOST_FROM_PROSE) ?? []) {
        if (examples.includes(piece)) continue;
        this.#addValue({ value: asWritten(piece), name: isProse ? `word of ${from}` : name, from, record: holder });
      }
      if (holder && stringifyJson(holder).length <= LONGEST_TEXT) this.#addObject(asWritten(holder) as JsonObject);
    }
  }

  #addFiles(files: Record<string, FileState>): void {
    for (const [path, { text }] of Object.entries(files)) {
      if (this.#files.has(path) && this.#files.get(path) === text) continue;
      this.#files.set(path, text);
      const own = { from: "file", record: `${SANDBOX}/${escapePlaceholders(path)}` };
      this.#addValue({ ...own, name: "path", value: own.record });
      if (!text) continue;
      const lines = text.slice(0, LONGEST_TEXT).split(/\r?\n/).filter(Boolean);
      for (const line of [...lines.slice(0, 4), lines.slice(0, 2).join("\n")]) {
        this.#addValue({ ...own, name: "line of text", value: asWritten(line) });
      }
    }
  }

  #addValue(seen: SeenValue): void {
    if (typeof seen.value === "string" && seen.value.length > LONGEST_TEXT) return;
    const known = this.values.get(seen.name) ?? [];
    if (known.some(({ value }) => value === seen.value)) return;
    this.values.set(seen.name, [...known.slice(1 - MOST_OF_A_NAME), seen]);
  }

  #addObject(object: JsonObject | undefined): void {
    if (!object || this.objects.at(-1) === object) return;
    if (this.objects.push(object) > MOST_OF_A_NAME) this.objects.shift();
  }
}

/** A value from an answer as an argument. Only the stand-ins for the sandbox and for ids stay placeholders. */
function asWritten(value: Json): Json {
  return mapStrings(value, (text) => text.replace(/\$\{(?!(?:sandbox|[a-z_]+\d+)\})/g, () => "$${"));
}
