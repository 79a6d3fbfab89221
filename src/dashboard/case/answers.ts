import { formatPath } from "../../base/json/path.ts";
import { isObject, member } from "../../base/json/value.ts";
import type { Answer } from "../../model/answer.ts";
import { CELL_PARTS, PARTS, STEP_PARTS } from "../../model/parts.ts";
import type { StepSummary } from "../../model/result.ts";
import { type DomContent, h } from "../dom.ts";
import { count, joined } from "../format.ts";
import type { Evidence } from "../store.ts";
import { note } from "../widgets.ts";
import { fileList } from "./files.ts";
import { type JsonLine, jsonLines } from "./json-lines.ts";
import { listing } from "./listing.ts";
import { marksOf } from "./marks.ts";
import { requestList } from "./requests.ts";
import { timeline, toolOf } from "./timeline.ts";
import { sideBySide, type Voice, voicesOf } from "./voices.ts";

const LONGEST_ONE_LINE_INPUT = 140;

/** What the sandbox began with, each step's input with the answers to it side by side, and what was left. */
export function answerSections(evidence: Evidence): DomContent {
  const { steps, differences, files } = evidence;
  const voices = voicesOf(evidence);
  const drawStep = (index: number): DomContent => [
    steps[index]?.params !== undefined && h("div", { class: "input" }, listing(inputLines(steps[index]))),
    steps[index]?.upstream && note("The API replied by these routes: ", h("code", {}, steps[index].upstream)),
    sideBySide(voices, (voice) => stepAnswer(evidence, voice, index)),
  ];
  const [only] = steps.length === 1 ? steps : [];
  return [
    files && [h("h3", {}, "The sandbox began with"), h("div", { class: "seeded" }, listing(jsonLines(files)))],
    only
      ? [h("h3", {}, "Input and answers ", h("small", {}, joined([only.name, only.method, toolOf(only)]))), drawStep(0)]
      : [h("h3", {}, "Steps"), timeline(evidence, voices, drawStep)],
    voices.length > 1 &&
      differences.length > 0 &&
      !differences.some(({ kind }) => kind === "more" || kind === "undecided" || kind === "outcome") &&
      note("What varies but is not among the differences is equal under the compare rules."),
    cellParts(evidence, voices),
  ];
}

function inputLines(step: StepSummary): JsonLine[] {
  const { params = null } = step;
  const onlyArguments = toolOf(step) !== undefined && isObject(params) && Object.keys(params).length === 2;
  const lines = jsonLines((onlyArguments ? member(params, "arguments") : undefined) ?? params);
  const text = lines.map((line) => line.text).join(" ");
  return text.length <= LONGEST_ONE_LINE_INPUT ? [{ depth: 0, text }] : lines;
}

function stepAnswer(evidence: Evidence, { speaker, answer }: Voice, index: number): DomContent {
  const step = answer.steps[index];
  if (!step) return note("This step did not run.");
  const differences = evidence.differences.filter((difference) => difference.step === index + 1);
  const outcomeDiffers = differences.some(
    ({ kind, sides }) => kind === "outcome" && sides.some(({ implementations }) => implementations.includes(speaker)),
  );
  const code = member(step.error, "code");
  const outcome = typeof code === "number" ? `${step.outcome} ${code}` : step.outcome;
  return [
    note(outcomeDiffers ? h("mark", {}, `≠ ${outcome}`) : outcome),
    // What a server sent comes first, so that the requests of all servers stand at one height.
    STEP_PARTS.toSorted((a, b) => Number(a.isReply ?? false) - Number(b.isReply ?? false)).map(
      ({ name, root, title }) => {
        const value = step[name];
        if (value === undefined) return undefined;
        const marks = marksOf(root, speaker, differences, evidence.steps[index]?.compare?.ignore);
        const isAfterOthers = !title && STEP_PARTS.some((part) => part.title && step[part.name] !== undefined);
        return [
          (title || isAfterOthers) && note(`${title ?? "It answered"}:`),
          name === "sent" && Array.isArray(value) ? requestList(value, marks) : listing(jsonLines(value, marks)),
        ];
      },
    ),
    cutNotes(answer, ["steps", index]),
  ];
}

function cellParts({ differences, compare }: Evidence, voices: Voice[]): DomContent {
  const own = differences.filter(({ step }) => step === undefined);
  return CELL_PARTS.filter(({ name }) => voices.some(({ answer }) => Object.keys(answer[name] ?? {}).length > 0)).map(
    ({ name, root, title }) => [
      h("h3", {}, title),
      sideBySide(voices, ({ speaker, answer }) => {
        const marks = marksOf(root, speaker, own, compare?.ignore);
        return [
          name === "files"
            ? fileList(answer.files ?? {}, marks)
            : name === "startup"
              ? requestList(answer.startup ?? [], marks)
              : listing(jsonLines(answer[name] ?? {}, marks)),
          cutNotes(answer, [name]),
        ];
      }),
    ],
  );
}

function cutNotes({ cuts = [] }: Answer, prefix: (string | number)[]): DomContent {
  return cuts
    .filter(({ at }) => prefix.every((key, index) => at[index] === key))
    .map(({ at, length }) => {
      const [name, ...keys] = at[0] === "steps" ? at.slice(2) : at;
      const path = formatPath(PARTS.find((part) => part.name === name)?.root ?? "$", keys);
      return note(h("code", {}, path), ` is cut for display; its full length is ${count(length)}.`);
    });
}
