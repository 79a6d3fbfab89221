import type { Implementation } from "../../model/implementation.ts";
import { LISTS, type Surface } from "../../model/surface.ts";

export interface FamilyMember {
  id: string;
  implementation: Implementation;
  surface: Surface;
}

/** Groups the servers that are versions or ports of one another. A host's file lists unrelated ones side by side. */
export function familiesOf(members: FamilyMember[]): FamilyMember[][] {
  let families: FamilyMember[][] = [];
  for (const member of members) {
    const related = families.filter((family) => family.some((other) => areRelated(member, other)));
    const joined = members.filter((one) => one === member || related.some((family) => family.includes(one)));
    families = [...families.filter((family) => !related.includes(family)), joined];
  }
  return families.sort(([a], [b]) => members.indexOf(a as FamilyMember) - members.indexOf(b as FamilyMember));
}

// An unfinished port lists few of the original's names, so it is the shorter list that counts.
function areRelated(a: FamilyMember, b: FamilyMember): boolean {
  const [ours, theirs] = [namesOf(a), namesOf(b)];
  const shared = [...ours].filter((name) => theirs.has(name)).length;
  return 2 * shared >= Math.min(ours.size, theirs.size) && (shared > 0 || ours.size === theirs.size);
}

function namesOf({ surface }: FamilyMember): Set<string> {
  const names = LISTS.flatMap(({ key, identity }) => surface[key].map((item) => String(item[identity])));
  return new Set(names.map((name) => name.toLowerCase().replace(/[-_]/g, "")));
}

/**
 * Tools of one name are compared, so where an earlier family has the name, a later one's tool gets its own in the
 * specs. Gives each server's `toolNames`.
 */
export function toolNamesOf(families: FamilyMember[][]): Map<string, Record<string, string>> {
  const taken = new Set<unknown>();
  const toolNames = new Map<string, Record<string, string>>();
  for (const family of families) {
    const names = family.flatMap(({ surface }) => surface.tools.map(({ name }) => String(name)));
    const renames = names.filter((name) => taken.has(name)).map((name) => [`${family[0]?.id}.${name}`, name]);
    for (const { id } of renames.length > 0 ? family : []) toolNames.set(id, Object.fromEntries(renames));
    for (const name of names) taken.add(name);
  }
  return toolNames;
}

export function withToolNames(member: FamilyMember, toolNames: Record<string, string> = {}): FamilyMember {
  const { surface } = member;
  const inSpecs = new Map<unknown, string>(Object.entries(toolNames).map(([ours, theirs]) => [theirs, ours]));
  const tools = surface.tools.map((tool) => ({ ...tool, name: inSpecs.get(tool.name) ?? tool.name ?? null }));
  return { ...member, surface: { ...surface, tools } };
}
