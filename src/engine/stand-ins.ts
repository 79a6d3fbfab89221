import { pathToFileURL } from "node:url";
import { spelling } from "../base/json/number.ts";
import { embeddedJson } from "../base/json/parse.ts";
import { jsonEquals, stringifyJson } from "../base/json/stringify.ts";
import { entriesOf, isNumber, isObject, type Json, mapStrings, objectFrom } from "../base/json/value.ts";
import { escapePattern } from "../base/text/pattern.ts";
import type { Implementation } from "../model/implementation.ts";

const SCRATCH_MARK = "mcp-rigor-";
const SHORTEST_UNMISTAKABLE = 8;

/** An earlier commit runs in a copy, whose path is no change to the server. */
export function copyAsRoot({ earlier }: Implementation): [path: string, standIn: string][] {
  return earlier ? [[earlier.copy, earlier.root]] : [];
}

/** Puts placeholders back for what must differ between columns: the sandbox's path and opaque captures. */
export class StandIns {
  readonly #folders: [path: string, standIn: string][];
  readonly #opaque: { value: Json; standIn: string; inText?: RegExp }[] = [];

  readonly #addresses: [pattern: RegExp, standIn: string][] = [];

  /** Inner folders come first. */
  constructor(folders: [path: string, standIn: string][]) {
    this.#folders = folders;
  }

  addOpaque(name: string, value: Json): void {
    const text = typeof value === "string" ? value : isNumber(value) ? spelling(value) : "";
    // A short value such as 7 is replaced only where it stands as a word.
    const edge = text.length < SHORTEST_UNMISTAKABLE ? ["(?<![\\w]|\\d\\.)", "(?![\\w]|\\.\\d)"] : ["", ""];
    const spellings = [...new Set([text, encodeURIComponent(Buffer.from(text).toString())])].map(escapePattern);
    const inText = text ? new RegExp(`${edge[0]}(?:${spellings.join("|")})${edge[1]}`, "g") : undefined;
    this.#opaque.push({ value, standIn: `\${${name}}`, inText });
  }

  /** An upstream's address, also where it is escaped or has no scheme. */
  addAddresses(addresses: [origin: string, standIn: string][] = []): void {
    for (const [origin, standIn] of addresses) {
      const spellings = [origin, origin.replaceAll("/", "\\/"), encodeURIComponent(origin), new URL(origin).host];
      this.#addresses.push([new RegExp(`(?:${spellings.map(escapePattern).join("|")})(?!\\d)`, "g"), standIn]);
    }
  }

  /** The names of the opaque captures. */
  get masked(): string[] {
    return this.#opaque.map(({ standIn }) => `opaque ${standIn}`);
  }

  readonly json = (value: Json): Json => {
    return mapStrings(this.#opaque.length > 0 ? this.#withoutOpaque(value) : value, this.#path, this.#path);
  };

  readonly text = (text: string): string => this.#path(this.#opaqueInText(text));

  readonly #path = (text: string): string => {
    let plain = text;
    for (const [address, standIn] of this.#addresses) plain = plain.replace(address, () => standIn);
    if (!text.includes(SCRATCH_MARK)) return plain;
    for (const [path, standIn] of this.#folders) {
      for (const spelled of spellingsOfPath(path)) plain = plain.replaceAll(spelled, () => standIn);
    }
    return plain;
  };

  #opaqueInText(text: string): string {
    return this.#opaque.reduce(
      (rest, { inText, standIn }) => (inText ? rest.replace(inText, () => standIn) : rest),
      text,
    );
  }

  #withoutOpaque(value: Json): Json {
    const whole = this.#opaque.find(
      (opaque) => typeof opaque.value === typeof value && jsonEquals(opaque.value, value),
    );
    if (whole) return whole.standIn;
    if (Array.isArray(value)) return value.map((item) => this.#withoutOpaque(item));
    if (isObject(value)) {
      return objectFrom(entriesOf(value).map(([key, item]) => [this.#opaqueInText(key), this.#withoutOpaque(item)]));
    }
    if (typeof value !== "string") return value;
    const replaced = this.#opaqueInText(value);
    // JSON held in text has to stay JSON when a number in it is replaced.
    const held = replaced === value || embeddedJson(replaced) ? undefined : embeddedJson(value);
    return held ? stringifyJson(this.#withoutOpaque(held)) : replaced;
  }
}

function spellingsOfPath(path: string): Set<string> {
  const inJson = JSON.stringify(path).slice(1, -1);
  return new Set([
    path,
    inJson,
    inJson.replaceAll("/", "\\/"),
    path.replaceAll("\\", "/"),
    pathToFileURL(path).pathname,
    encodeURIComponent(path),
  ]);
}
