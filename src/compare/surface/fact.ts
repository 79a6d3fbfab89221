import { formatPath, type PathKey } from "../../base/json/path.ts";
import { canonicalJson } from "../../base/json/stringify.ts";
import type { Json } from "../../base/json/value.ts";
import { groupBy } from "../../base/lists.ts";
import { clip } from "../../base/text/clip.ts";
import { excerpts } from "../../base/text/diff.ts";
import { some } from "../../base/text/words.ts";
import { LONGEST_PIN, pinOf } from "../../model/pin.ts";
import type { Difference, DifferenceKind, Side, SurfaceResult } from "../../model/result.ts";
import { ABSENT, blame, byPrecedence, byText } from "../../model/sides.ts";

/** What one implementation says at one place. */
export interface Statement {
  /** One line. */
  value: string;
  /** The value with all that is minor taken out, where that is another text. */
  essence?: string;
  /** In a message, where that says more than the value. */
  words?: string;
  /** What it lets a caller do, such as the types that it takes. Absent where that is not a plain list. */
  allows?: string[];
}

/** The essence of a value that is minor through and through. */
export const MINOR = "";

export interface Fact {
  keys: PathKey[];
  kind: DifferenceKind;
  /** Completes "… is VALUE". */
  subject: string;
  /** Says the difference better than the subject and the values would. */
  message?: string;
  /** In an output, which a caller has to read, or in a condition. */
  moreIsNoGain?: boolean;
  /** From each implementation that has the place, in the order of the run. */
  statements: (Statement & { id: string })[];
}

export function textOfValue(value: Json | undefined): string {
  return value === undefined ? ABSENT : canonicalJson(value);
}

/** A server's name for something, fit for one line of a message. */
export function quoted(name: string): string {
  return `\`${JSON.stringify(clip(name, 100)).slice(1, -1)}\``;
}

export function isDisputed({ statements }: Fact): boolean {
  return statements.some(({ value }) => value !== statements[0]?.value);
}

export function verdictOf(
  ids: readonly string[],
  facts: readonly Fact[],
  reference: string | undefined,
): Pick<SurfaceResult, "parity" | "groups" | "differences"> {
  const breaking: Difference[] = [];
  const minor: Difference[] = [];
  const campsOf = new Map(ids.map((id): [string, string[]] => [id, []]));
  for (const fact of facts.filter(isDisputed)) {
    const camps = campsIn(fact, reference);
    const differenceAgainst = (against: string[]): Difference =>
      describe(
        fact,
        ids.filter((id) => against.includes(id)),
        reference,
      );
    if (camps.length > 1) {
      const groups = camps.map((camp) => camp.flatMap((side) => side.implementations));
      for (const [index, group] of groups.entries()) {
        for (const id of group) campsOf.get(id)?.push(`${breaking.length}:${index}`);
      }
      breaking.push(differenceAgainst(blame(groups, reference)));
    }
    const against = camps.flatMap((camp) =>
      blame(
        camp.map((side) => side.implementations),
        reference,
      ),
    );
    if (against.length > 0) {
      // One place can differ in both ways, and a baseline tells the two apart by kind.
      const kind = fact.kind === "presence" ? fact.kind : "metadata";
      minor.push({ ...differenceAgainst(against), kind, severity: "minor" });
    }
  }
  return {
    parity: ids.length < 2 ? "not-compared" : breaking.length > 0 ? "diverge" : "agree",
    groups: groupBy(ids, (id) => String(campsOf.get(id))).sort(byPrecedence(reference)),
    differences: [...breaking.sort(byPlace), ...minor.sort(byPlace)],
  };
}

function byPlace(a: Difference, b: Difference): number {
  return byText(a.path, b.path) || byText(a.kind, b.kind);
}

function sidesOf({ statements }: Fact, reference: string | undefined): Side[] {
  const standing = byPrecedence(reference);
  return groupBy(statements, ({ value }) => value)
    .map((same) => ({ implementations: same.map(({ id }) => id), value: same[0]?.value ?? ABSENT }))
    .sort((a, b) => standing(a.implementations, b.implementations) || byText(a.value, b.value));
}

/** The sides, gathered where only something minor parts them. A value that one implementation means, all mean. */
function campsIn(fact: Fact, reference: string | undefined): Side[][] {
  const essences = new Map<string, string>();
  for (const { id, value, essence = value, allows } of fact.statements) {
    // Callers of the reference may send the null that it takes.
    const isPromise = id === reference && fact.kind === "type" && !fact.moreIsNoGain && allows?.includes("null");
    if (essences.get(value) !== value) essences.set(value, isPromise ? value : essence);
  }
  return groupBy(sidesOf(fact, reference), ({ value }) => essences.get(value) ?? value);
}

function describe(fact: Fact, against: string[], reference: string | undefined): Difference {
  const whole = sidesOf(fact, reference);
  const values = whole.map(({ value }) => value);
  const path = formatPath("$", fact.keys);
  const sides = whole.map((side) => ({ ...side, value: pinOf(side.value) }));
  const allowed = values.map((value) => fact.statements.find((statement) => statement.value === value)?.allows);
  const message = fact.message ?? enumSentence(fact, sides, allowed) ?? sentence(fact, whole, reference);
  const difference: Difference = { path, kind: fact.kind, message, sides, against };

  const wider = sides.find((_, at) => allowed[at] && allowed[1 - at]?.every((one) => allowed[at]?.includes(one)));
  if (wider && sides.length === 2 && !fact.moreIsNoGain) difference.wider = wider.implementations;
  if (values.some(({ length }) => length > LONGEST_PIN)) {
    // A pin has only the start of a long value, which may be the same on every side.
    difference.pieces = values.slice(1).map((value, at) => ({
      kind: fact.kind,
      path,
      values: excerpts([values[0] as string, value], LONGEST_PIN) as [string, string],
      ...(at > 0 && { side: at + 1 }),
    }));
  }
  return difference;
}

function sentence({ subject, statements }: Fact, sides: Side[], reference: string | undefined): string {
  const wordsOf = ({ implementations, value }: Side): string => {
    const [own, ...rest] = statements.filter(({ id }) => implementations.includes(id)).map(({ words }) => words);
    return own && rest.every((other) => other === own) ? own : value === ABSENT ? "absent" : value;
  };
  const words = excerpts(sides.map(wordsOf), 80);
  const [first, ...others] = sides as [Side, ...Side[]];
  const firstLeads = others.every((side) => byPrecedence(reference)(first.implementations, side.implementations) < 0);
  const clauses = (firstLeads ? others : sides).map(
    (side, at) =>
      `${side.implementations.join(", ")}: ${at === 0 ? `${subject} is ` : ""}${words[sides.indexOf(side)]}`,
  );
  return clauses.join("; ") + (firstLeads ? `, elsewhere ${words[0]}` : "");
}

/** Names the members that each side lacks. */
function enumSentence({ kind, subject }: Fact, sides: Side[], members: (string[] | undefined)[]): string | undefined {
  if (kind !== "enum" || members.includes(undefined)) return undefined;
  const all = [...new Set(members.flat() as string[])];
  const clauses = sides.flatMap(({ implementations }, at) => {
    const own = new Set(members[at]);
    const lacking = all.filter((one) => !own.has(one)).map((one) => clip(one, 60));
    return lacking.length > 0 ? `${implementations.join(", ")}: ${subject} lacks ${some(lacking, 8)}` : [];
  });
  return clauses.join("; ");
}
