import { spelling } from "../../base/json/number.ts";
import { isNumber, isObject, type Json, type JsonObject } from "../../base/json/value.ts";
import type { Document } from "../read/document.ts";
import { type HostFile, translateVariables } from "./variables.ts";

/** Reads the values of one server in a host's file, with their variables translated, and reports those of a wrong type. */
export class HostValues {
  readonly document: Document;
  readonly file: HostFile;

  constructor(document: Document, file: HostFile) {
    this.document = document;
    this.file = file;
  }

  text(holder: JsonObject | Json[], key: string | number, dropsUnset = false): string | undefined {
    const value = (holder as JsonObject)[key];
    if (value === undefined || value === null) return undefined;
    if (isNumber(value)) return spelling(value);
    if (typeof value === "object") {
      this.document.report(holder, key, `"${key}" must be text.`, "Put it in quotes.");
      return undefined;
    }
    const onUnknown = (variable: string): void => {
      const fix = `Write its value, or ${variable.startsWith("$") ? "$" : ""}{env:NAME} to take it from the environment.`;
      this.document.report(holder, key, `Only the host can resolve ${variable}.`, fix);
    };
    return translateVariables(String(value), this.file, { dropsUnset, onUnknown });
  }

  /** The text under the first of these keys that is there. */
  firstText(holder: JsonObject, ...keys: string[]): string | undefined {
    const key = keys.find((name) => (holder[name] ?? null) !== null);
    return key === undefined ? undefined : this.text(holder, key);
  }

  list(holder: JsonObject, key: string): Json[] {
    const list = holder[key] ?? [];
    if (Array.isArray(list)) return list;
    this.document.report(holder, key, `"${key}" must be a list.`, 'Write ["a", "b"].');
    return [];
  }

  texts(holder: JsonObject, key: string): string[] {
    const list = this.list(holder, key);
    return list.flatMap((_, index) => this.text(list, index) ?? []);
  }

  /** A name whose value is `null` is left out. */
  map(holder: JsonObject, key: string): Record<string, string> {
    const map = holder[key] ?? {};
    if (!isObject(map)) {
      this.document.report(holder, key, `"${key}" must be a map.`, "Write it as names and values.");
      return {};
    }
    const entries = Object.keys(map).map((name) => [name, this.text(map, name, true)]);
    return Object.fromEntries(entries.filter(([, value]) => value !== undefined));
  }
}
