import { formatPath } from "../../base/json/path.ts";
import { isObject, member } from "../../base/json/value.ts";
import { clip } from "../../base/text/clip.ts";
import { digestOf } from "../../base/text/digest.ts";
import { wordsIn } from "../../compare/answers/lines.ts";
import { codeOf, generalPath } from "../../compare/answers/paths.ts";
import { spelled } from "../../compare/signature/signature.ts";
import type { Shape } from "../../json-schema/read/form.ts";
import { readShape } from "../../json-schema/read/read.ts";
import type { StepAnswer } from "../../model/answer.ts";
import { isRefusal, isRefusalInWords, reasonOf } from "../../model/refusal.ts";
import type { Side } from "../../model/result.ts";
import type { Contrast } from "./contrast.ts";
import { type Description, doing, where } from "./description.ts";
import { breaksToo, type Misfit, misfitIn, TYPE_NAMES } from "./misfits.ts";

const IN_WORDS = "words alone";
const LONGEST_QUOTE = 60;
const INTERNAL_ERROR = -32603;
const LONGEST_KEY = 100;
/** What the official SDKs put before a refusal would fill the whole quote. */
const SDK_PREFIX =
  /^(?:(?:MCP error -?\d+|(?:In|Out)put validation error|(?:Invalid (?:arguments|structured content) for|Error executing) tool \S+): )+/;

const WRAPPED = /^(?:Error|Failed|Unable|Could not)\b(?:\([^()]*\)|[^:(]){0,100}: (.*)/i;
const FEWEST_TELLING_WORDS = 5;
/** A runtime has the same words for unrelated faults. */
const OF_A_RUNTIME = /\b(?:undefined|null|nil|None(?:Type)?|out of range)\b|^[[{]/;

/** What stands before the argument's name in a title. */
function wordsBeforePlace({ kind, words }: Misfit, isAllowedByOne: boolean): string {
  if (kind === "missing") return "a call without";
  if (kind === "unknown") return "the argument";
  return kind === "value" && isAllowedByOne ? "a value for" : `${words} for`;
}

/** Each tool puts words of its own before a failure of the code that they share, as in "Error listing notes: …". */
function innerReasonOf(wording: string): string {
  const [, inner = ""] = WRAPPED.exec(wording) ?? [];
  return wordsIn(inner).length >= FEWEST_TELLING_WORDS && !OF_A_RUNTIME.test(inner) ? inner : wording;
}

function answersOf({ stored, difference, sides }: Contrast): (StepAnswer | null | undefined)[] {
  return sides.map(({ implementations }) => stored.answerOf(implementations[0])?.steps[(difference.step ?? 1) - 1]);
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
  const [usualRefuses, oddRefuses] = answers.map(isRefusal);
  const key = `outcome ${odd} for ${usual}`;
  if (usualRefuses && oddRefuses) {
    return {
      key,
      scope: "anywhere",
      harm: "habit",
      verb: "refuse with",
      object: `${odd} ${where(sides[0], "use")} ${usual}`,
    };
  }
  if (usualRefuses === oddRefuses || ![usual, odd].includes("success")) {
    const object = `${odd} ${where(sides[0], "end with")} ${usual}`;
    return { key, scope: "call", harm: "outcome", verb: "end with", object, isPerTool: true, isVague: true };
  }

  const [refuser, accepter] = oddRefuses ? [sides[1], sides[0]] : sides;
  const verb = oddRefuses ? "refuse" : "accept";
  const wording = reasonOf(answers[oddRefuses ? 1 : 0]) ?? "";
  const params = stored.result.steps[step]?.params;
  const input = member(params, "arguments");
  const shapeOn = (side: Side): Shape | undefined => shapeOf(contrast, side);
  const misfit = misfitIn(input ?? {}, shapeOn(refuser), wording);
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
    const words = { harm, verb: ignores ? "ignore" : verb, detail: misfit.words } as const;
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
      object: "a call that has no `arguments`",
    };
  }

  const own = innerReasonOf((wording.replace(SDK_PREFIX, "") || wording).replace(/\s+/g, " "));
  const skeleton = stored.given.skeletonOf(
    own.replace(/[\w-]+/g, (word) => (word === stored.subjectOf(step + 1) ? "…" : word)),
  );
  const said = wording && ` with ${JSON.stringify(clip(own, LONGEST_QUOTE))}`;
  const ofWording = `${verb}s ${clip(skeleton, LONGEST_KEY)}${skeleton.length > LONGEST_KEY ? ` #${digestOf(skeleton).slice(0, 12)}` : ""}`;
  const isFault = member(answers[oddRefuses ? 1 : 0]?.error, "code") === INTERNAL_ERROR;
  return {
    key: ofWording,
    pattern: isFault ? ofWording : undefined,
    scope: "call",
    harm: "outcome",
    verb,
    object: oddRefuses
      ? `a call that ${doing(accepter.implementations, "accept")}${said && `,${said}`}`
      : `a call that ${doing(refuser.implementations, "refuse")}${said}`,
    isPerTool: wording === "" || isFault,
    // A refusal that names what it refuses stands for one check, and an error of the protocol for one fault.
    isVague:
      !wordsIn(wording).some((word) => word.length > 1 && stored.given.has(word)) && !answers.some((one) => one?.error),
  };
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
