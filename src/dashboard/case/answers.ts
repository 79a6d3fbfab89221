import { formatPath, type JsonPath, type PathRoot, parsePath } from "../../base/json/path.ts";
import type { Remainder } from "../../base/json/select.ts";
import { isObject, type Json, member } from "../../base/json/value.ts";
import type { Answer, FileState } from "../../model/answer.ts";
import { CELL_PARTS, PARTS, STEP_PARTS } from "../../model/parts.ts";
import type { Difference, StepSummary } from "../../model/result.ts";
import { type Child, h } from "../dom.ts";
import { count, groupLetter, joined } from "../format.ts";
import { answerOf, type Evidence } from "../store.ts";
import { view } from "../view.ts";
import { note, paged } from "../widgets.ts";
import { jsonLines, type Line } from "./json-lines.ts";
import { listing } from "./listing.ts";

// As model/pin.ts has it, which needs Node's crypto and cannot be bundled here.
const ABSENT = "(absent)";

const LONGEST_ONE_LINE_INPUT = 140;

/** A group of equal answers, shown by the answer of one member. */
interface Voice {
  speaker: string;
  /** It makes new nodes each time, since a node can stand in only one place. */
  title(): Child;
  answer: Answer;
}

/** Each step's input with the answers to it side by side, then the files. */
export function answerSections(evidence: Evidence): Child {
  const { steps, differences } = evidence;
  const voices = voicesOf(evidence);
  const sideBySide = (draw: (voice: Voice) => Child): Child =>
    voices.length > 0 &&
    h(
      "div",
      { class: "answers" },
      voices.map((voice) => h("section", {}, h("h4", {}, voice.title()), draw(voice))),
    );
  const ofTheCell = differences.filter(({ step }) => step === undefined);
  return [
    steps.map((step, index) => {
      const own = differences.filter((difference) => difference.step === index + 1);
      return [
        h("h3", {}, steps.length > 1 ? `Step ${index + 1}` : "Input and answers", " ", h("small", {}, stepTitle(step))),
        step.params !== undefined && h("div", { class: "input" }, listing(inputLines(step))),
        sideBySide((voice) => stepAnswer(voice, index, own, step.compare?.ignore ?? [])),
      ];
    }),
    voices.length > 1 &&
      differences.length > 0 &&
      !differences.some(({ kind }) => kind === "more" || kind === "undecided" || kind === "outcome") &&
      note("What varies but is not among the differences is equal under the compare rules."),
    CELL_PARTS.filter(({ name }) => voices.some(({ answer }) => Object.keys(answer[name] ?? {}).length > 0)).map(
      ({ name, root, title }) => [
        h("h3", {}, title),
        sideBySide(({ speaker, answer }) => [
          name === "files"
            ? fileList(answer, ofTheCell)
            : markedListing(root, answer[name] ?? {}, speaker, ofTheCell, evidence.compare?.ignore ?? []),
          cutNotes(answer, [name]),
        ]),
      ],
    ),
  ];
}

function voicesOf({ groups, cells }: Evidence): Voice[] {
  const grouped = new Set(groups.flat());
  const ungrouped = [...cells.keys()].filter((id) => !grouped.has(id)).map((id) => [id]);
  return [...groups, ...ungrouped].flatMap((group, index) => {
    const speaker = group.includes(view.column) ? view.column : (group[0] ?? "");
    const answer = answerOf(cells.get(speaker));
    const identical = group.every((id) => cells.get(id)?.answer === cells.get(speaker)?.answer);
    const title = (): Child => [
      groups.length > 1 && index < groups.length && h("b", { class: "letter" }, groupLetter(index)),
      group.join(", "),
      !identical && h("small", {}, ` as ${speaker} wrote it`),
    ];
    return answer ? [{ speaker, title, answer }] : [];
  });
}

function toolOf({ method, params }: StepSummary): string | undefined {
  const name = member(params, "name");
  return method === "tools/call" && typeof name === "string" ? name : undefined;
}

function stepTitle(step: StepSummary): string {
  return joined([step.phase, step.name, step.method, toolOf(step)]);
}

function inputLines(step: StepSummary): Line[] {
  const { params = null } = step;
  const onlyArguments = toolOf(step) !== undefined && isObject(params) && Object.keys(params).length === 2;
  const lines = jsonLines((onlyArguments ? member(params, "arguments") : undefined) ?? params);
  const text = lines.map((line) => line.text).join(" ");
  return text.length <= LONGEST_ONE_LINE_INPUT ? [{ depth: 0, text }] : lines;
}

function stepAnswer({ speaker, answer }: Voice, index: number, differences: Difference[], ignored: string[]): Child {
  const step = answer.steps[index];
  if (!step) return note("This step did not run.");
  const outcomeDiffers = differences.some(
    ({ kind, sides }) => kind === "outcome" && sides.some(({ implementations }) => implementations.includes(speaker)),
  );
  const code = member(step.error, "code");
  const outcome = typeof code === "number" ? `${step.outcome} ${code}` : step.outcome;
  return [
    note(outcomeDiffers ? h("mark", {}, `≠ ${outcome}`) : outcome),
    STEP_PARTS.toReversed().map(({ name, root, title }) => {
      const value = step[name];
      return (
        value !== undefined && [title && note(`${title}:`), markedListing(root, value, speaker, differences, ignored)]
      );
    }),
    cutNotes(answer, ["steps", index]),
  ];
}

/** One part of an answer, with marks where it differs and where a rule hides it. */
function markedListing(
  root: PathRoot,
  value: Json,
  speaker: string,
  differences: Difference[],
  ignored: string[],
): Child {
  const differs: string[] = [];
  const absent: string[] = [];
  for (const { kind, path, sides } of differences) {
    const side = sides.find(({ implementations }) => implementations.includes(speaker));
    if (!side || kind === "more" || kind === "outcome") continue;
    (kind === "presence" && side.value === ABSENT ? absent : differs).push(path);
  }
  const paths = { differs: below(root, differs), absent: below(root, absent), masked: below(root, ignored) };
  return listing(jsonLines(value, paths));
}

function below(root: PathRoot, paths: string[]): Remainder[] {
  return paths.flatMap((text) => {
    const path = readable(text);
    return path?.root === root ? [path.segments] : [];
  });
}

// A path that was cut or redacted marks nothing; its difference is still listed.
function readable(text: string): JsonPath | undefined {
  try {
    return parsePath(text);
  } catch {
    return undefined;
  }
}

function cutNotes({ cuts = [] }: Answer, prefix: (string | number)[]): Child {
  return cuts
    .filter(({ at }) => prefix.every((key, index) => at[index] === key))
    .map(({ at, length }) => {
      const [name, ...keys] = at[0] === "steps" ? at.slice(2) : at;
      const path = formatPath(PARTS.find((part) => part.name === name)?.root ?? "$", keys);
      return note(h("code", {}, path), ` is cut for display; its full length is ${count(length)}.`);
    });
}

function fileList({ files = {} }: Answer, differences: Difference[]): Child {
  const named = below(
    "files",
    differences.map(({ path }) => path),
  ).flatMap(([first]) => (first?.selector.kind === "key" ? [String(first.selector.key)] : []));
  const names = [...new Set([...named, ...Object.keys(files)])];
  if (names.length === 0) return note("None.");
  return paged(h("ul", { class: "files" }), names, 20, (name) => {
    const file = Object.hasOwn(files, name) ? files[name] : undefined;
    const differs = named.includes(name);
    const title = [differs ? h("mark", {}, `≠ ${name}`) : name, " ", h("small", {}, file ? describe(file) : "absent")];
    if (!file?.text) return h("li", {}, title);
    const lines = file.text.split("\n").map((text): Line => ({ depth: 0, text }));
    return h("li", {}, h("details", { open: differs }, h("summary", {}, title), listing(lines)));
  });
}

function describe({ kind, executable, text, bytes, digest, target }: FileState): string {
  return joined([
    kind !== "file" && kind,
    executable && "executable",
    text === "" && "empty",
    bytes !== undefined && count(bytes, "byte"),
    digest && `#${digest.slice(0, 16)}`,
    target && `→ ${target}`,
  ]);
}
