import { formatPath, type PathKey } from "../../base/json/path.ts";
import { canonicalJson } from "../../base/json/stringify.ts";
import type { Json } from "../../base/json/value.ts";
import { clip } from "../../base/text/clip.ts";
import { ABSENT, pinOf } from "../../model/pin.ts";
import type { Difference, DifferenceKind, Side, SurfaceResult } from "../../model/result.ts";
import { blame, byStanding, byText, splitOf } from "../../model/sides.ts";

/** What one implementation says at one place. */
export interface Statement {
  /** One line. */
  value: string;
  /** The value with all that is minor taken out, where that is another text. */
  essence?: string;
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
  /** From each implementation that has the place, in the order of the run. */
  statements: (Statement & { id: string })[];
}

export function textOf(value: Json | undefined): string {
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
    groups: splitOf(ids, (id) => String(campsOf.get(id))).sort(byStanding(reference)),
    differences: [...breaking.sort(byPlace), ...minor.sort(byPlace)],
  };
}

function byPlace(a: Difference, b: Difference): number {
  return byText(a.path, b.path) || byText(a.kind, b.kind);
}

function sidesOf({ statements }: Fact, reference: string | undefined): Side[] {
  const standing = byStanding(reference);
  return splitOf(statements, ({ value }) => value)
    .map((same) => ({ implementations: same.map(({ id }) => id), value: same[0]?.value ?? ABSENT }))
    .sort((a, b) => standing(a.implementations, b.implementations) || byText(a.value, b.value));
}

/** The sides, gathered where only something minor parts them. A value that one implementation means, all mean. */
function campsIn(fact: Fact, reference: string | undefined): Side[][] {
  const essences = new Map<string, string>();
  for (const { value, essence = value } of fact.statements) {
    if (essences.get(value) !== value) essences.set(value, essence);
  }
  return splitOf(sidesOf(fact, reference), ({ value }) => essences.get(value) ?? value);
}

function describe(fact: Fact, against: string[], reference: string | undefined): Difference {
  const sides = sidesOf(fact, reference).map((side) => ({ ...side, value: pinOf(side.value) }));
  const word = ({ value }: Side): string => (value === ABSENT ? "absent" : clip(value, 80));
  const [first, ...others] = sides as [Side, ...Side[]];
  const firstLeads = others.every((side) => byStanding(reference)(first.implementations, side.implementations) < 0);
  const clauses = (firstLeads ? others : sides).map(
    (side, index) => `${side.implementations.join(", ")}: ${index === 0 ? `${fact.subject} is ` : ""}${word(side)}`,
  );
  const message = clauses.join("; ") + (firstLeads ? `, elsewhere ${word(first)}` : "");
  return { path: formatPath("$", fact.keys), kind: fact.kind, message: fact.message ?? message, sides, against };
}
