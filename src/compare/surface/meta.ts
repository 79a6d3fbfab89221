import type { PathKey } from "../../base/json/path.ts";
import { isObject, type Json, member, omit } from "../../base/json/value.ts";
import { type Fact, textOfValue } from "./fact.ts";
import { type Held, settingFacts } from "./fields.ts";

/** Older names for `ui.resourceUri`, which some SDKs send beside it. */
const TEMPLATE_KEYS: PathKey[] = ["ui/resourceUri", "openai/outputTemplate"];
const SEEN_BY_ALL = ["app", "model"];

/** `_meta` is minor, except for what decides the user interface that a host shows, and what that may do. */
export function metaFacts(holders: Held[], keys: PathKey[]): Fact[] {
  return settingFacts(holders, keys, {}).map((fact) => {
    const key = fact.keys[keys.length];
    if (key === undefined || (key !== "ui" && !TEMPLATE_KEYS.includes(key))) return fact;
    const statements = holders.map(({ id, value: meta }) => {
      const [value, ui] = [member(meta, String(key)), member(meta, "ui")];
      const essence = key === "ui" ? meaningOf(ui) : (value ?? member(ui, "resourceUri"));
      return { id, value: textOfValue(value), essence: textOfValue(essence) };
    });
    return { ...fact, statements };
  });
}

function meaningOf(ui: Json | undefined): Json {
  if (!isObject(ui)) return meaningOf({});
  const visibility = [ui.visibility ?? SEEN_BY_ALL].flat().map(textOfValue).sort();
  return { ...omit(ui, "prefersBorder"), visibility };
}
