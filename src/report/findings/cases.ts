import { stringifyJson } from "../../base/json/stringify.ts";
import { groupBy } from "../../base/lists.ts";
import { plural } from "../../base/text/words.ts";
import type { Answer } from "../../model/answer.ts";
import { CELL_PARTS, STEP_PARTS } from "../../model/parts.ts";
import type { CaseResult, RunResult } from "../../model/result.ts";
import { type Line, prose, tailLines, verbatim } from "../lines.ts";
import { shownInCase } from "../shown.ts";
import { caseLabel, differenceLines, inputLines } from "./evidence.ts";
import { type ReportedFinding, type Section, WHOLE } from "./finding.ts";

/** Every case with its whole answers and stderr, for `--verbose`. */
export function caseSection(result: RunResult): Section {
  return { title: "Cases", findings: result.cases.map((caseResult) => describe(result, caseResult)), more: 0 };
}

function describe(result: RunResult, caseResult: CaseResult): ReportedFinding {
  const { parity, known, differences, masked, steps } = caseResult;
  const cells = result.implementations.flatMap(({ id }) => {
    const cell = caseResult.cells[id];
    return cell ? { id, ...cell } : [];
  });
  const alike = groupBy(cells, (cell) =>
    JSON.stringify([cell.status, cell.reason, cell.message, cell.known, cell.flaky, cell.answer, cell.stderr]),
  );
  const answers = alike.flatMap((group) => {
    const { status, reason, message, known: excused, flaky, answer, stderr } = group[0];
    const who = group.map(({ id, durationMs }) => (status === "skipped" ? id : `${id} (${Math.round(durationMs)} ms)`));
    const tone = status === "passed" ? "good" : status === "skipped" ? "dim" : "bad";
    return [
      ...prose(status, who.join(", "), tone),
      ...prose("", [excused && "known", flaky && "flaky", reason, message].filter(Boolean).join(": ")),
      ...answerLines(answer === undefined ? undefined : result.answers[answer]),
      ...tailLines("stderr", stderr, Number.POSITIVE_INFINITY),
    ];
  });
  return {
    title: `${caseLabel(caseResult)}: ${parity}${known ? ", known" : ""}`,
    level: "note",
    lines: [
      ...inputLines(caseResult, undefined, WHOLE),
      ...answers,
      ...differences.flatMap((difference) =>
        differenceLines(shownInCase(result, caseResult, difference), steps.length > 1, WHOLE),
      ),
      ...prose("masked", masked?.join(", "), "dim"),
    ],
  };
}

function answerLines(answer: Answer | undefined): Line[] {
  if (!answer) return [];
  const { steps, files = {}, cuts = [] } = answer;
  const replies = steps.flatMap((step, index) => {
    if (!step) return [];
    const number = steps.length > 1 ? `${index + 1}: ` : "";
    const body = step.error ?? step.result;
    const outcome = step.outcome === "success" ? "" : `${step.outcome} `;
    return [
      ...STEP_PARTS.flatMap(({ name, isReply }) =>
        isReply || step[name] === undefined ? [] : verbatim(name, number + stringifyJson(step[name])),
      ),
      ...verbatim("answer", number + outcome + (body === undefined ? "" : stringifyJson(body))),
    ];
  });
  const cut = `${plural(cuts.length, "long value")} cut; raise limits.storedValueBytes to keep more`;
  return [
    ...replies,
    ...Object.entries(files).flatMap(([path, state]) => verbatim("file", `${path} ${stringifyJson(state)}`)),
    ...CELL_PARTS.flatMap(({ name }) =>
      name === "files" || answer[name] === undefined ? [] : verbatim(name, stringifyJson(answer[name])),
    ),
    ...prose("", cuts.length > 0 ? cut : undefined, "dim"),
  ];
}
