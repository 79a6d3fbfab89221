import { formatPath } from "../../base/json/path.ts";
import { isObject, member } from "../../base/json/value.ts";
import { clip } from "../../base/text/clip.ts";
import { codeOf, generalPath } from "../../compare/answers/paths.ts";
import { spelled } from "../../compare/signature/signature.ts";
import type { Shape } from "../../json-schema/read/form.ts";
import { readShape } from "../../json-schema/read/read.ts";
import { isRefusal, isRefusalInWords, reasonOf } from "../../model/refusal.ts";
import type { Side } from "../../model/result.ts";
import { answersOf, type Contrast } from "./contrast.ts";
import { type Description, doing, where } from "./description.ts";
import { breaksToo, type Misfit, misfitIn, TYPE_NAMES } from "./misfits.ts";
import { type Reason, reasonAt } from "./reasons.ts";

const IN_WORDS = "words alone";
/** A server that lets required arguments be missing in several tools checks no input. */
const UNCHECKED = "unchecked";
const LONGEST_KEY = 100;

/** What stands before the argument's name in a title. */
function wordsBeforePlace({ kind, words }: Misfit, isAllowedByOne: boolean): string {
  if (kind === "missing") return "a call without";
  if (kind === "unknown") return "the argument";
  return kind === "value" && isAllowedByOne ? "a value for" : `${words} for`;
}

/** Both sides have a success, but only one of them has done what it was asked. */
export function isRefusedInWordsByOne(contrast: Contrast): boolean {
  return contrast.place.root === "$" && answersOf(contrast).filter(isRefusalInWords).length === 1;
}

/** The lines of a long refusal, such as a parser's, do not each differ for a reason of their own. */
export function describeLongRefusals(contrast: Contrast): Description | undefined {
  const { place, stored, change } = contrast;
  const answers = answersOf(contrast);
  const hasLines = change.sides.some((side) => spelled(side).trim().includes("\n"));
  if (place.root !== "$" || !hasLines || !answers.every(isRefusalInWords)) return undefined;
  // What follows a server's own first words is another text for each input.
  const starts = answers.map((one) => stored.given.skeletonOf(reasonOf(one)?.split(/[:\n]/)[0] ?? ""));
  const key = `refusal ${starts.map((start) => clip(start, LONGEST_KEY)).join(" against ")}`;
  return { key, harm: "value", verb: "give", object: "another reason for a refusal" };
}

/** Names what in the input sets off a difference of outcome. */
export function describeOutcome(contrast: Contrast): Description {
  const { stored, difference, sides } = contrast;
  const step = (difference.step ?? 1) - 1;
  const answers = answersOf(contrast);
  const [usual = "no answer", odd = "no answer"] = sides.map(({ implementations }, at) =>
    isRefusalInWords(answers[at]) ? IN_WORDS : stored.treeOf(implementations[0])?.steps[step]?.outcome,
  );
  const reasons = sides.map(({ implementations: [id] }) => reasonAt(stored, id, step + 1));
  const [usualRefuses, oddRefuses] = answers.map(isRefusal);
  const [refuser, accepter] = oddRefuses ? [sides[1], sides[0]] : sides;
  const refusal = answers[oddRefuses ? 1 : 0];
  const input = member(stored.result.steps[step]?.params, "arguments");
  const shapeOn = (side: Side): Shape | undefined => shapeOf(contrast, side);
  const misfit = misfitIn(input ?? {}, shapeOn(refuser), reasonOf(refusal) ?? "");
  const key = `outcome ${odd} for ${usual}`;
  if (reasons[0] && reasons[1]) {
    const words = { verb: "refuse with", object: `${odd} ${where(sides[0], "use")} ${usual}` };
    // Where only one side's code has failed on a valid call, its form of refusal is no habit.
    if (input === undefined || misfit || !reasons[1].isFault || reasons[0].key === reasons[1].key)
      return { ...words, key, scope: "anywhere", harm: "habit" };
    const own = `${key}: ${reasons[1].key}`;
    return {
      ...words,
      key: own,
      pattern: `refuses ${reasons[1].key}`,
      harm: "outcome",
      tail: saying(reasons[1]),
      isPerTool: true,
    };
  }
  if (usualRefuses === oddRefuses || ![usual, odd].includes("success")) {
    const object = `${odd} ${where(sides[0], "end with")} ${usual}`;
    return { key, scope: "call", harm: "outcome", verb: "end with", object, isPerTool: true, isVague: true };
  }

  const verb = oddRefuses ? "refuse" : "accept";
  if (misfit) {
    const isOwnRule = misfit.kind !== "null" && shapeOn(accepter) && !breaksToo(misfit, input, shapeOn(accepter));
    const place = codeOf(generalPath(formatPath("$", misfit.keys)));
    if (isOwnRule || misfit.kind === "value") {
      const tail = isOwnRule ? `, which only the schema of ${accepter.implementations.join(", ")} allows` : undefined;
      const words = wordsBeforePlace(misfit, Boolean(isOwnRule));
      return {
        key: `${verb}s ${misfit.kind} ${generalPath(formatPath("$", misfit.keys))}`,
        exactly: misfit.types,
        scope: isOwnRule ? undefined : "call",
        listed: isOwnRule ? listingOf(String(misfit.keys[0])) : undefined,
        harm: "outcome",
        verb,
        object: words,
        detail: place,
        tail,
        isPerTool: true,
      };
    }
    const harm = misfit.kind === "missing" ? "outcome" : "habit";
    const ignores = misfit.kind === "unknown" && !oddRefuses;
    const pattern = oddRefuses ? undefined : UNCHECKED;
    const words = { harm, pattern, verb: ignores ? "ignore" : verb, detail: misfit.words } as const;
    if (misfit.readAs) {
      const detail = `other types that read as ${TYPE_NAMES[misfit.readAs]}`;
      return { ...words, key: `${verb}s what reads as ${misfit.readAs}`, scope: "anywhere", detail };
    }
    const isGeneral = misfit.kind !== "missing";
    const exactly = isGeneral ? misfit.types : generalPath(formatPath("$", misfit.keys));
    return { ...words, key: `${verb}s ${misfit.kind}`, exactly, scope: isGeneral ? "anywhere" : undefined };
  }
  if (input === undefined && stored.result.steps[step]?.method === "tools/call") {
    return {
      key: `${verb}s no arguments`,
      scope: "anywhere",
      harm: "outcome",
      verb,
      pattern: oddRefuses ? undefined : UNCHECKED,
      detail: "a call that has no `arguments`",
    };
  }

  const reason = reasons[oddRefuses ? 1 : 0] as Reason;
  const { isFault } = reason;
  // After other calls, a server may be right to refuse, for any of the things that those have done wrong.
  const isVague = step > 0 && !isFault;
  // Each tool has its own words for a failure of its API, but one piece of code notices it.
  const ignoresReply = !oddRefuses && answers.every((answer) => answer?.sent?.length);
  return {
    key: `${verb}s ${reason.key}`,
    pattern: ignoresReply ? "accepts any reply" : isFault ? `${verb}s ${reason.key}` : undefined,
    scope: isVague ? "case" : "call",
    harm: "outcome",
    verb,
    object: `a call that ${oddRefuses ? doing(accepter.implementations, "accept") : doing(refuser.implementations, "refuse")}`,
    tail: oddRefuses ? saying(reason) : saying(reason).slice(1),
    isPerTool: reason.key === "" || isFault,
    isVague,
  };
}

function saying({ quote }: Reason): string {
  return quote && `, with ${JSON.stringify(quote)}`;
}

/** The call has an argument that only one side declares, so the two were never meant to answer it alike. */
export function describeNewArgument(contrast: Contrast): Description | undefined {
  const { stored, sides, place } = contrast;
  const step = place.step ?? stored.result.steps.length;
  const input = stored.argumentsOf(step);
  const [usual, odd] = sides.map(({ implementations: [id] }) => member(stored.schemaOf(id, step), "properties"));
  if (!isObject(input) || usual === undefined || odd === undefined || contrast.difference.incidental) return undefined;
  const name = Object.keys(input).find(
    (key) => (member(usual, key) === undefined) !== (member(odd, key) === undefined),
  );
  if (name === undefined) return undefined;
  // Every call has a required argument, so that it accounts for no wrong value.
  const isRequired = stored
    .schemasOf(step)
    .flatMap((schema) => member(schema, "required") ?? [])
    .includes(name);
  if (isRequired && contrast.change.kind !== "outcome") return undefined;
  const verb = member(odd, name) === undefined ? "lack" : "add";
  const words = {
    verb,
    object: `the argument ${codeOf(name)}`,
    tail: `, which changes what ${stored.subjectOf(step)} does`,
  };
  return {
    ...words,
    key: `${verb}s argument ${name}`,
    isPerTool: true,
    listed: listingOf(name),
    harm: "outcome",
    isPlaced: true,
  };
}

function listingOf(argument: string): string {
  return formatPath("$", ["inputSchema", "properties", argument]);
}

const shapes = new WeakMap<object, Shape>();

function shapeOf({ stored, place }: Contrast, { implementations }: Side): Shape | undefined {
  const schema = stored.schemaOf(implementations[0], place.step ?? 1);
  if (!isObject(schema)) return undefined;
  if (!shapes.has(schema)) shapes.set(schema, readShape(schema));
  return shapes.get(schema);
}
