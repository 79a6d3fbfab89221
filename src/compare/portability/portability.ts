// Finds what model APIs and hosts would refuse in a list of tools. It calls none of them.

import { formatPath } from "../../base/json/path.ts";
import { stringifyJson } from "../../base/json/stringify.ts";
import { isObject, type Json, member } from "../../base/json/value.ts";
import { groupBy } from "../../base/lists.ts";
import { clip } from "../../base/text/clip.ts";
import { subschemasOf } from "../../json-schema/check/walk.ts";
import { HOST_RULES, HOSTS, type HostId, type HostRule } from "./rules.ts";

/** One place at which a rule is broken. */
export interface HostRefusal {
  rule: HostRule;
  /** Absent for a rule about the whole list. */
  tool?: string;
  /** The tool, and the path in its `inputSchema`. */
  place: string;
  accepted: string;
}

const LONGEST_PART = 200;

/** `serverName` is what the server is called in a host's settings. */
export function hostRefusals(tools: readonly Json[], serverName: string): HostRefusal[] {
  const refusals: HostRefusal[] = [];
  const add = (rule: HostRule, tool: string | undefined, place: string, accepted: string): void => {
    refusals.push({ rule, tool, place: clip(place, LONGEST_PART), accepted: clip(accepted, LONGEST_PART) });
  };
  for (const tool of tools) {
    const name = member(tool, "name");
    if (typeof name !== "string") continue;
    const shown = /^[\w.-]+$/.test(name) ? name : stringifyJson(name);
    const schema = member(tool, "inputSchema");
    const places = isObject(schema) ? subschemasOf(schema) : [];
    for (const rule of HOST_RULES) {
      const accepted = "name" in rule && rule.name(name, serverName);
      if (accepted) add(rule, name, shown, accepted);
      if (!("schema" in rule)) continue;
      for (const place of places) {
        const accepted = rule.schema(place);
        if (accepted) add(rule, name, `${shown} at ${formatPath("inputSchema", place.keys)}`, accepted);
      }
    }
  }
  for (const rule of HOST_RULES) {
    const accepted = "toolCount" in rule && rule.toolCount(tools.length);
    if (accepted) add(rule, undefined, `${tools.length} tools`, accepted);
  }
  return refusals;
}

/** The refusals of each rule, in the order of the rules. */
export function byRule<T extends HostRefusal>(refusals: readonly T[]): [T, ...T[]][] {
  const rank = ({ rule }: HostRefusal): number => HOST_RULES.indexOf(rule);
  return groupBy(
    refusals.toSorted((a, b) => rank(a) - rank(b)),
    (refusal) => String(rank(refusal)),
  );
}

/**
 * A note for each rule that one implementation breaks and another keeps: in the same tool, or, where the other has no
 * such tool, in all that it has.
 */
export function portabilityNotes(columns: readonly { id: string; tools: readonly Json[] }[]): string[] {
  if (columns.length < 2) return [];
  const judged = columns.map(({ id, tools }) => {
    // The shortest name, since the ids of the columns are not what tells their servers apart.
    const refusals = hostRefusals(tools, "s").map((refusal) => ({ ...refusal, id }));
    const broken = new Map(byRule(refusals).map((own) => [own[0].rule, new Set(own.map(({ tool }) => tool))]));
    const names = new Set(tools.map((tool) => member(tool, "name")));
    const keeps = ({ rule, tool }: HostRefusal): boolean =>
      tools.length > 0 && (names.has(tool) ? !broken.get(rule)?.has(tool) : !broken.has(rule));
    return { id, refusals, keeps };
  });
  const disputed = judged.flatMap(({ refusals }) => refusals).filter((one) => judged.some(({ keeps }) => keeps(one)));

  // Hosts that word one rule differently get one note.
  return groupBy(disputed, ({ rule }) => rule.what).map((group) => {
    const [first] = group;
    const hosts = new Set(group.flatMap(({ rule }) => Object.keys(rule.sources).map((id) => HOSTS[id as HostId])));
    const breakers = new Set(group.filter(({ place }) => place === first.place).map(({ id }) => id));
    const others = judged.filter(({ keeps }) => keeps(first)).map(({ id }) => id);
    const more = new Set(group.map(({ place }) => place)).size - 1;
    return (
      `${[...hosts].join(", ")} may refuse ${first.rule.what}. It is in ${[...breakers].join(", ")} and not in ` +
      `${others.join(", ")}: ${first.place}${more > 0 ? `, and ${more} more` : ""}. ` +
      "See `mcp-rigor validate --profile portability`."
    );
  });
}
