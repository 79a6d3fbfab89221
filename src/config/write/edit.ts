// Changes the lists in the text of a YAML or JSON file, and leaves every other character as it is.

import { canonicalJson, stringifyJson } from "../../base/json/stringify.ts";
import { isObject, type Json, type JsonObject } from "../../base/json/value.ts";
import { UsageError } from "../../model/diagnostic.ts";
import type { Limits } from "../../model/limits.ts";
import { isJsonFile, parseFile } from "../read/open.ts";
import { TextFile } from "../read/text-file.ts";
import { changedList, type ListChange } from "./list-change.ts";
import { jsonOutline, nextToken, type Outline, yamlOutline } from "./outline.ts";
import { type Splice, Splicer } from "./splices.ts";
import { toYaml } from "./yaml.ts";

/** What a file starts from, where it holds nothing yet. */
export interface Blank {
  /** A comment for the top of a YAML file. */
  header: string;
  value: JsonObject;
}

/** A file's text, with the BOM and the line ends that it has. Of several documents, the last is the one that changes. */
export class EditableText {
  /** Undefined where the file holds at most comments. */
  readonly value: Json | undefined;
  readonly #file: TextFile;
  readonly #raw: string;
  readonly #earlier: Json[];
  readonly #limits: Limits;

  private constructor(file: TextFile, raw: string, values: Json[], limits: Limits) {
    this.value = values.at(-1);
    this.#file = file;
    this.#raw = raw;
    this.#earlier = values.slice(0, -1);
    this.#limits = limits;
  }

  /** Rejects with a `UsageError`. */
  static async parse(name: string, raw: string, limits: Limits): Promise<EditableText> {
    const file = new TextFile(name, raw);
    const isBlank = nextToken(file.text, 0) === file.text.length;
    const values = isBlank ? [] : (await parseFile(name, file, limits)).map(({ value }) => value);
    return new EditableText(file, raw, values, limits);
  }

  /** The new text, which has been read back. Rejects with a `UsageError` where it would not say what was meant. */
  async changed(changes: readonly ListChange[], blank: Blank): Promise<string> {
    const before = this.value ?? blank.value;
    if (!isObject(before)) throw this.#refusal();
    const meant = { ...before, ...Object.fromEntries(changes.map((one) => [one.key, changedList(before, one)])) };
    if (this.value !== undefined && canonicalJson(meant) === canonicalJson(before)) return this.#raw;

    const splices = this.value === undefined ? [this.#whole(meant, blank)] : this.#splices(before, changes);
    const raw = spliced(this.#raw, this.#file, splices);
    const read = await EditableText.parse(this.#file.file, raw, this.#limits).catch((error) => {
      throw error instanceof UsageError ? this.#refusal(error) : error;
    });
    if (canonicalJson([...read.#earlier, read.value]) !== canonicalJson([...this.#earlier, meant]))
      throw this.#refusal();
    return raw;
  }

  #whole(value: JsonObject, { header }: Blank): Splice {
    const { file, text } = this.#file;
    const comment = text.trim() === "" ? `${header.replace(/^/gm, "# ")}\n` : "";
    const body = isJsonFile(file) ? `${stringifyJson(value, 2)}\n` : comment + toYaml(value);
    return { start: text.length, end: text.length, text: (/[^\n]$/.test(text) ? "\n" : "") + body };
  }

  #splices(value: JsonObject, changes: readonly ListChange[]): Splice[] {
    const file = this.#file;
    const root = isJsonFile(file.file) ? jsonOutline(file) : yamlOutline(file, this.#limits);
    const splicer = new Splicer(file.text);
    splicer.changeLists(root as Outline, value, changes);
    return splicer.splices;
  }

  #refusal(cause?: UsageError): UsageError {
    const why = cause ? ` It would then be refused: ${cause.diagnostics[0]?.message}` : "";
    return new UsageError({
      message: `${this.#file.file} cannot be changed without losing something, and is left as it is.${why}`,
      fix: "Write its list as plain items, with any anchors under an x- key above it.",
    });
  }
}

/** The splices' offsets are those of `file`, whose line ends are all `\n`. They are carried over by line and column. */
function spliced(raw: string, file: TextFile, splices: Splice[]): string {
  const ends = [...raw.matchAll(/\r\n?|\n/g)];
  const lineStarts = [raw.search(/[^\uFEFF]|$/), ...ends.map((end) => end.index + end[0].length)];
  const rawOffset = (offset: number): number => {
    const { line, column } = file.placeAt(offset);
    return (lineStarts[line - 1] as number) + column - 1;
  };
  const lineEnd = ends[0]?.[0] ?? "\n";

  let [result, copied] = ["", 0];
  for (const { start, end, text } of splices.toSorted((a, b) => a.start - b.start || a.end - b.end)) {
    result += raw.slice(copied, Math.max(copied, rawOffset(start))) + text.replaceAll("\n", lineEnd);
    copied = Math.max(copied, rawOffset(end));
  }
  return result + raw.slice(copied);
}
