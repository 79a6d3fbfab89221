import type { Answer } from "../../model/answer.ts";
import { asInFirstRelease, isOfFirstRelease } from "./first-release.ts";
import { type Node, pinOfNode } from "./node.ts";
import { type AnswerTree, type CaseRules, nodeAt, type Place, treeOf } from "./tree.ts";

/** One implementation's answer to a case. */
export interface ColumnAnswer {
  id: string;
  /** Absent where the answer was read from a stored run. */
  real?: Answer;
  /** With its secrets redacted. It is the same object as `real` where it has none. */
  shown: Answer;
}

/** The implementations whose answers are the same in every way that comparison could notice. */
export class Variant {
  readonly ids: string[] = [];
  readonly real: AnswerTree | undefined;
  readonly shown: AnswerTree;
  readonly #redact: (text: string) => string;
  readonly #rules: CaseRules;

  constructor(real: AnswerTree | undefined, shown: AnswerTree, redact: (text: string) => string, rules: CaseRules) {
    this.#rules = rules;
    this.real = real;
    this.shown = shown;
    this.#redact = redact;
  }

  get isOfFirstRelease(): boolean {
    return !this.real && isOfFirstRelease(this.shown.answer);
  }

  asInFirstRelease(): AnswerTree {
    return treeOf(this.shown.answer, this.#rules, asInFirstRelease);
  }

  /** What may be printed of the value at a place. */
  nodeAt(place: Place): Node | undefined {
    return nodeAt(this.shown, this.shownPlace(place));
  }

  /** The place without the secrets in its keys. */
  shownPlace({ step, root, keys }: Place): Place {
    return { step, root, keys: keys.map((key) => (typeof key === "string" ? this.#redact(key) : key)) };
  }

  outcomeAt(step: number | undefined): string | undefined {
    return step === undefined ? undefined : (this.shown.steps[step - 1]?.outcome ?? "no answer");
  }

  pinAt(place: Place): string {
    const outcome = place.root === "$" && place.keys.length === 0 ? this.outcomeAt(place.step) : undefined;
    if (outcome === undefined) return pinOfNode(this.nodeAt(place));
    const body = pinOfNode(this.nodeAt(place) ?? this.nodeAt({ ...place, root: "error" }));
    return ["(absent)", "{}", '{"content":[]}'].includes(body) ? outcome : `${outcome} ${body}`;
  }
}

export function variantsOf(
  columnAnswers: readonly ColumnAnswer[],
  rules: CaseRules,
  redact: (text: string) => string,
): Variant[] {
  const trees = new Map<Answer, AnswerTree>();
  const tree = (answer: Answer): AnswerTree => {
    const known = trees.get(answer) ?? treeOf(answer, rules);
    trees.set(answer, known);
    return known;
  };
  const variants = new Map<string, Variant>();
  for (const columnAnswer of columnAnswers) {
    const real = columnAnswer.real && tree(columnAnswer.real);
    const shown = tree(columnAnswer.shown);
    const key = (real ?? shown).doubtful
      ? `only ${columnAnswer.id}`
      : real
        ? `real ${real.key}${real === shown ? "" : shown.key}`
        : `stored ${isOfFirstRelease(shown.answer)} ${shown.key}`;
    const variant = variants.get(key) ?? new Variant(real, shown, redact, rules);
    variant.ids.push(columnAnswer.id);
    variants.set(key, variant);
  }
  return [...variants.values()];
}

/** Real values where both sides have them. Against a stored answer, a secret compares by its name. */
export function comparableTrees(a: Variant, b: Variant): [AnswerTree, AnswerTree] {
  if (a.isOfFirstRelease || b.isOfFirstRelease) return [a.asInFirstRelease(), b.asInFirstRelease()];
  return a.real && b.real ? [a.real, b.real] : [a.shown, b.shown];
}
