import { groupBy } from "../../base/lists.ts";
import type { Difference, Piece, Side } from "../../model/result.ts";
import { ABSENT, blame, byPrecedence } from "../../model/sides.ts";
import { adviceFor } from "./advice.ts";
import type { DescribedDifference, Disagreement } from "./disagreement.ts";
import type { Node } from "./node.ts";
import { codeOf } from "./paths.ts";
import { piecesBetween } from "./pieces.ts";
import type { Variant } from "./variant.ts";

interface Stance {
  variant: Variant;
  pin: string;
  node: Node | undefined;
  /** What sets the sides of this kind of difference apart, such as the type, where `pin` says more. */
  trait: string;
}

const ADVISED_DIFFERENCES = 20;
const ITEMIZED_DIFFERENCES = 100;

/** Turns the disagreements of every pair into one difference for each place and kind, with all who take part. */
export function describeDisagreements(
  disagreements: Disagreement[],
  order: string[],
  { reference, isUnread }: { reference?: string; isUnread?: true },
): DescribedDifference[] {
  const place = ({ step, path, kind }: Disagreement): string => `${step} ${kind} ${path}`;
  return groupBy(disagreements, place)
    .sort(([a], [b]) => comparePlaces(a as Disagreement, b as Disagreement))
    .map((same, at) => ({
      disagreements: same,
      difference: describe(same, order, reference, isUnread ? ITEMIZED_DIFFERENCES : at),
    }));
}

function comparePlaces(a: Disagreement, b: Disagreement): number {
  const padded = ({ path, kind }: Disagreement): string =>
    `${path.replace(/\[(\d+)\]/g, (_, index) => `[${index.padStart(9)}]`)} ${kind}`;
  return (a.step ?? Number.MAX_SAFE_INTEGER) - (b.step ?? Number.MAX_SAFE_INTEGER) || (padded(a) < padded(b) ? -1 : 1);
}

export function pinIn(disagreement: Disagreement, variant: Variant): string {
  const pins = disagreement.pins ?? disagreement.listed?.values;
  return pins?.[disagreement.variants.indexOf(variant)] ?? variant.pinAt(disagreement);
}

function describe(
  disagreements: Disagreement[],
  order: string[],
  reference: string | undefined,
  rank: number,
): Difference {
  const { step, path, kind } = disagreements[0] as Disagreement;
  const stances = new Map<Variant, Stance>();
  for (const disagreement of disagreements) {
    for (const variant of disagreement.variants)
      if (!stances.has(variant)) stances.set(variant, stanceOf(disagreement, variant));
  }
  const idsOf = (same: Stance[]): string[] =>
    order.filter((id) => same.some(({ variant }) => variant.ids.includes(id)));
  const ranked = (keyOf: (stance: Stance) => string): Stance[][] =>
    groupBy([...stances.values()], keyOf).sort((a, b) => byPrecedence(reference)(idsOf(a), idsOf(b)));

  const camps = ranked(({ trait }) => trait);
  const blamed = blame(camps.map(idsOf), reference);
  const against = order.filter((id) => blamed.includes(id));
  const alike = ranked(({ trait, pin }) => `${trait}\n${pin}`);
  const sides = alike.map((same): Side => ({ implementations: idsOf(same), value: same[0]?.pin ?? "" }));
  const phrases = camps.map((same) => ({
    who: idsOf(same).join(", "),
    trait: same[0]?.trait ?? "",
    blamed: against.includes(idsOf(same)[0] ?? ""),
  }));
  const nodes = camps.map((same) => same[0]?.node);
  const times = camps.map((same) => same[0]?.variant.shown.answer.time);
  const first = disagreements[0] as Disagreement;
  const difference: Difference = { step, path, kind, message: sentence(first, phrases), sides, against };
  if (first.listed || first.pins) return difference;
  if (rank < ADVISED_DIFFERENCES) Object.assign(difference, adviceFor(path, kind, nodes, times));
  const speakers = alike.map((same) => same[0] as Stance);
  const pieces =
    rank < ITEMIZED_DIFFERENCES && kind !== "undecided" && kind !== "outcome" ? piecesAmong(speakers, first) : [];
  if (pieces.length > 0) difference.pieces = pieces;
  const unread = alike.flatMap((same) => {
    const contents = same[0]?.node?.contents;
    if (!contents && same[0]?.variant.isOfFirstRelease && nodes.some((node) => node?.contents?.format === "ZIP file"))
      return "The recording has only this ZIP file's bytes. Record again to compare its members.";
    return contents?.unread ? `The ${contents.format} of ${idsOf(same).join(", ")} ${contents.unread}` : [];
  });
  if (unread.length > 0) difference.hint = unread.join(" ");
  return difference;
}

/** Each side is set against the first. */
function piecesAmong([first, ...others]: Stance[], disagreement: Disagreement): Piece[] {
  if (!first) return [];
  const place = first.variant.shownPlace(disagreement);
  return others.flatMap(({ node }, at) =>
    piecesBetween(first.node, node, place).map((piece) => (at === 0 ? piece : { ...piece, side: at + 1 })),
  );
}

function stanceOf(disagreement: Disagreement, variant: Variant): Stance {
  const node = disagreement.listed || disagreement.pins ? undefined : variant.nodeAt(disagreement);
  const pin = pinIn(disagreement, variant);
  const traits: Partial<Record<Disagreement["kind"], string | undefined>> = {
    presence: pin === ABSENT ? "lacks" : "has",
    outcome: variant.outcomeAt(disagreement.step),
    type: node?.type,
    length: node && "children" in node ? String(node.children.size) : undefined,
  };
  // Two secrets print alike, and are still two sides.
  const secret =
    variant.real &&
    variant.real !== variant.shown &&
    disagreement.variants.every((other) => pinIn(disagreement, other) === pin);
  return { variant, pin, node, trait: secret ? variant.ids.join() : (traits[disagreement.kind] ?? pin) };
}

/** It names no values, so that cases with one cause share it. */
function sentence(
  { path, kind, listed }: Disagreement,
  camps: { who: string; trait: string; blamed: boolean }[],
): string {
  const what = codeOf(path);
  const blamed = camps.filter((camp) => camp.blamed);
  const others = camps.find((camp) => !camp.blamed);
  const who = blamed.map((camp) => camp.who).join(", ");
  const verb = (one: string, many: string, subject = who): string =>
    `${subject} ${subject.includes(", ") ? many : one}`;
  const listing = (): string =>
    blamed.map((camp) => `${camp.who}: ${camp.trait}`).join("; ") + (others ? `; elsewhere ${others.trait}` : "");

  if (kind === "outcome") return `the outcome differs (${listing()})`;
  if (kind === "undecided") {
    return `${what} cannot be compared without what was cut or redacted. Raise limits.storedValueBytes, list the secret in \`redact\`, or ignore the path, and record again`;
  }
  if (kind === "presence") {
    const holder = camps.find((camp) => camp.trait === "has")?.who ?? who;
    if (!others) return `only ${verb("has", "have", holder)} ${what}`;
    return others.trait === "has" ? `${verb("lacks", "lack")} ${what}` : `${verb("adds", "add")} ${what}`;
  }
  if (kind === "type" && !listed) return `the type of ${what} differs (${listing()})`;
  if (kind === "length") return `${verb("has", "have")} another number of items in ${what}`;
  if (kind === "order") return `${verb("orders", "order")} ${what} differently`;
  if (kind === "key-order") return `${verb("orders", "order")} the keys of ${what} differently`;
  return `${verb("differs", "differ")} at ${what}`;
}
