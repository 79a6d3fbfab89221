import { generalPath } from "../compare/answers/paths.ts";
import type { CaseResult, Cause, Difference } from "../model/result.ts";
import { addRules, type CompareRules } from "../model/rules.ts";
import { splitOf } from "../model/sides.ts";

interface Member {
  owner: CaseResult;
  difference: Difference;
  index: number;
}

/** Gathers the divergences that have the same split and the same kind of difference. */
export function causesOf(cases: readonly CaseResult[], explored = false): Cause[] {
  const members = cases.flatMap((owner) =>
    owner.differences.flatMap((difference, index): Member[] =>
      difference.kind === "more" || difference.repeats || isEcho(difference, owner)
        ? []
        : [{ owner, difference, index }],
    ),
  );
  if (explored) return exploredCauses(members);
  return splitOf(members, keyOf)
    .map((same) => causeOf(same))
    .sort((a, b) => Number(a.known ?? false) - Number(b.known ?? false) || b.cases.length - a.cases.length);
}

/** `explore` has told causes apart already, so each of its cases on valid input leads one. Invalid input comes last. */
function exploredCauses(members: Member[]): Cause[] {
  const keys = new Map<Member, string>();
  const seen = new Set<string>();
  for (const own of splitOf(members, ({ owner }) => owner.id)) {
    const { id, tool, invalidInput } = own[0].owner;
    const inTool = (member: Member): string => `${tool} ${keyOf(member)}`;
    const count = (member: Member): number => members.filter((other) => inTool(other) === inTool(member)).length;
    const isLookAlike = own.every((member) => seen.has(inTool(member)));
    const lead = isLookAlike && !invalidInput ? own.toSorted((a, b) => count(a) - count(b))[0] : undefined;
    for (const member of own) {
      const scope = member === lead ? id : member.difference.kind === "outcome" ? tool : "";
      // A difference that valid input shows too is not one of invalid input.
      const isApart = invalidInput && !(seen.has(inTool(member)) && member.difference.kind !== "outcome");
      keys.set(member, `${keyOf(member)} ${isApart ? "invalid input" : scope}`);
    }
    if (!invalidInput) for (const member of own) seen.add(inTool(member));
  }
  return splitOf(members, (member) => keys.get(member) as string)
    .map((same) => {
      const cause = causeOf(same, same[0]);
      return same[0]?.owner.invalidInput ? { ...cause, summary: `on invalid input, ${cause.summary}` } : cause;
    })
    .sort((a, b) => Number(a.known ?? false) - Number(b.known ?? false));
}

function keyOf({ owner, difference }: Member): string {
  const { kind, path, message, against, known } = difference;
  return JSON.stringify([kind, generalPath(path), generalPath(message), against, known, scopeOf(owner, difference)]);
}

/** Two tools that give wrong values rarely share a bug, unless one rule would settle both. */
function scopeOf({ tool, suite }: CaseResult, { kind, rule }: Difference): string | undefined {
  return (kind === "value" || kind === "length") && !rule ? (tool ?? suite) : undefined;
}

/** Whether another difference of the same case, with the same split, tells this one's story already. */
function isEcho(difference: Difference, { differences }: CaseResult): boolean {
  return differences.some((other) => mirrors(difference, other) || follows(difference, other));
}

/** A server that refused a call has not written the files that the others have. */
function follows(effect: Difference, cause: Difference): boolean {
  return cause.kind === "outcome" && effect.step === undefined && hasSameSplit(effect, cause);
}

/** A server that returns its `structuredContent` as text too shows each difference twice. */
function mirrors(copy: Difference, original: Difference): boolean {
  return (
    original.path.startsWith("$.structuredContent") &&
    copy.path === original.path.replace("$.structuredContent", "$.content[0].text") &&
    copy.step === original.step &&
    copy.kind === original.kind &&
    hasSameSplit(copy, original)
  );
}

function hasSameSplit(a: Difference, b: Difference): boolean {
  return a.known === b.known && a.against.join() === b.against.join();
}

function causeOf(members: Member[], lead?: Member): Cause {
  const owners = [...new Set(members.map(({ owner }) => owner))];
  const sizes = new Map(owners.map((owner) => [owner, sizeOf(owner)]));
  const example = lead ?? members.reduce((a, b) => ((sizes.get(b.owner) ?? 0) < (sizes.get(a.owner) ?? 0) ? b : a));
  const { kind, against, known, path, message } = example.difference;
  const varies = members.some(({ difference }) => difference.path !== path);
  const scope = scopeOf(example.owner, example.difference);
  return {
    summary: (varies ? generalPath(message) : message) + (scope === undefined ? "" : ` in ${scope}`),
    kind,
    path: varies ? generalPath(path) : path,
    against,
    cases: owners.map(({ id }) => id),
    example: { case: example.owner.id, difference: example.index },
    rule: ruleFor(members),
    known,
  };
}

function sizeOf({ steps, differences }: CaseResult): number {
  return JSON.stringify(steps).length + differences.length * 20;
}

/** One block that settles every member, and the copy of each in text. */
function ruleFor(members: Member[]): CompareRules | undefined {
  // Only the first differences of a case come with advice, and their paths stand for the rest.
  const firsts = splitOf(members, ({ owner }) => owner.id).map(([first]) => first);
  const rules = firsts.flatMap(({ owner, difference }) =>
    [difference, ...owner.differences.filter((copy) => mirrors(copy, difference))].map(({ rule }) => rule),
  );
  if (rules.includes(undefined)) return undefined;
  const distinct = splitOf(rules as CompareRules[], (rule) => JSON.stringify(rule)).map(([rule]) => rule);
  const widestLast = distinct.sort((a, b) => toleranceOf(a) - toleranceOf(b));
  const sum = widestLast.reduce<CompareRules | undefined>(addRules, undefined);
  return sum?.mask ? { ...sum, mask: [...new Set(sum.mask)] } : sum;
}

function toleranceOf({ tolerance = {} }: CompareRules): number {
  return Math.max(0, ...Object.values(tolerance));
}
