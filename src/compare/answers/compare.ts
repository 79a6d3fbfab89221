import { REDACTION_MARK } from "../../model/redacted.ts";
import type { CellResult, Difference, Parity } from "../../model/result.ts";
import { blame, byStanding } from "../../model/sides.ts";
import { describeClashes } from "./describe.ts";
import { diffAnswers, type PairDifference, pathOf } from "./pair.ts";
import { isWithin } from "./paths.ts";
import type { CaseRules } from "./tree.ts";
import { comparableTrees, type Entrant, type Party, partiesOf } from "./variant.ts";

export interface CompareOptions {
  rules: CaseRules;
  reference?: string;
  redact: (text: string) => string;
}

/** A difference between two parties. Every verdict on a case's parity follows from these. */
export interface Clash extends PairDifference {
  path: string;
  parties: [Party, Party];
}

export interface Comparison {
  parity: Parity;
  groups: string[][];
  /** Whom the case counts against. A single difference may count against fewer. */
  against: string[];
  parties: Party[];
  /** Each difference, with the clashes that it stands for. */
  findings: { difference: Difference; clashes: Clash[] }[];
  masked: string[];
}

/** Compares any number of answers. The order of `entrants` decides only the order in which ids are listed. */
export function compareAnswers(entrants: readonly Entrant[], options: CompareOptions): Comparison {
  const parties = partiesOf(entrants, options.rules, options.redact);
  const order = entrants.map(({ id }) => id);
  const clashes: Clash[] = [];
  const rivals = new Map(parties.map((party) => [party, new Set<Party>()]));
  for (const [at, a] of parties.entries()) {
    for (const b of parties.slice(at + 1)) {
      const found = clashesBetween(a, b, options);
      for (const clash of found) clashes.push(clash);
      if (found.length > 0) {
        rivals.get(a)?.add(b);
        rivals.get(b)?.add(a);
      }
    }
  }
  const groups = groupsOf(parties, rivals, order, options.reference);
  const blamed = blame(groups, options.reference);
  return {
    parity: entrants.length < 2 ? "not-compared" : clashes.length > 0 ? "diverge" : "agree",
    groups,
    against: order.filter((id) => blamed.includes(id)),
    parties,
    findings: describeClashes(clashes, order, options.reference),
    masked: [...new Set(parties.flatMap((party) => [...(party.real ?? party.shown).masked]))].sort(),
  };
}

function clashesBetween(a: Party, b: Party, { rules, redact }: CompareOptions): Clash[] {
  return diffAnswers(...comparableTrees(a, b)).map((difference) => {
    const clash: Clash = { ...difference, path: redact(pathOf(difference)), parties: [a, b] };
    if (clash.listed) {
      const [left, right] = clash.listed.values;
      clash.listed = { path: clash.path, values: [redact(left), redact(right)] };
    }
    const stepRules = difference.step === undefined ? rules.files : rules.steps[difference.step - 1];
    // A mask might have hidden the secret that redaction took out of a stored answer.
    const lostToRedaction = (party: Party): boolean => !party.real && party.pinAt(clash).includes(REDACTION_MARK);
    if (stepRules?.mask?.length && clash.kind === "value" && clash.parties.some(lostToRedaction))
      clash.kind = "undecided";
    return clash;
  });
}

/** Agreement is not transitive under a tolerance, so a party joins only a group of which it agrees with everyone. */
function groupsOf(parties: Party[], rivals: Map<Party, Set<Party>>, order: string[], reference?: string): string[][] {
  const standing = byStanding(reference);
  const keyOf = (party: Party): string => (party.real ?? party.shown).key;
  const groups: Party[][] = [];
  for (const party of parties.toSorted((a, b) => standing(a.ids, b.ids) || (keyOf(a) < keyOf(b) ? -1 : 1))) {
    const group = groups.find((members) => members.every((other) => !rivals.get(party)?.has(other)));
    if (group) group.push(party);
    else groups.push([party]);
  }
  return groups
    .map((members) => order.filter((id) => members.some((party) => party.ids.includes(id))))
    .sort((a, b) => standing(a, b) || order.indexOf(a[0] ?? "") - order.indexOf(b[0] ?? ""));
}

/** The places at which the repeats of one cell disagree. */
export function noiseAmong(repeats: readonly Entrant[], options: CompareOptions): CellResult["noise"] {
  const found = compareAnswers(repeats, { ...options, reference: undefined }).findings.map(
    ({ difference }) => difference,
  );
  const outermost = found.filter(
    (one) => found.find((other) => other.step === one.step && isWithin(one.path, other.path)) === one,
  );
  if (outermost.length === 0) return undefined;
  return outermost.map(({ step, path, sides, rule }) => ({
    step,
    path,
    values: sides.map(({ value }) => value),
    rule: rule ?? (path === "$" ? undefined : { ignore: [path] }),
  }));
}
