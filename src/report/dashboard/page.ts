import { stringifyJson } from "../../base/json/stringify.ts";
import type { Answer } from "../../model/answer.ts";
import { textOfAnswer } from "../../model/answer-text.ts";
import type { Redacted } from "../../model/redacted.ts";
import type { RunResult } from "../../model/result.ts";
import { BLOCK_LINES } from "./data.ts";
import { SCRIPT, STYLE } from "./generated/assets.ts";
import { Packer } from "./pack.ts";

const POLICY = [
  "default-src 'none'",
  `script-src '${SCRIPT.hash}'`,
  `style-src '${STYLE.hash}'`,
  "img-src data:",
  "base-uri 'none'",
  "form-action 'none'",
  "require-trusted-types-for 'script'",
].join("; ");

const HEAD = `<!doctype html>
<html lang="en">
<head>
<meta charset="utf-8">
<meta http-equiv="Content-Security-Policy" content="${POLICY}">
<meta name="viewport" content="width=device-width, initial-scale=1">
<title>mcp-rigor</title>
<link rel="icon" href="data:,">
<style>${STYLE.text}</style>
</head>
<body>
<p id="unstarted">If this text stays, the page's script was blocked or the file is incomplete. Download report.html and open it from disk.</p>
`;

const CHUNK_LENGTH = 256 * 1024;

/** The text of `report.html`, in chunks. `runs` are oldest first: the last is shown, and the others are its history. */
export function* dashboardHtml(runs: Redacted<RunResult>[]): Iterable<string> {
  const run = runs.at(-1);
  if (!run) throw new RangeError("A dashboard needs at least one run.");
  const packer = new Packer(run);
  yield HEAD;
  yield* blocks("rows", [run.cases], (cases) => JSON.stringify(cases.map((each, index) => packer.row(each, index))));
  yield* blocks("overview", [packer.overview(runs.slice(0, -1))], (overview) => JSON.stringify(overview));
  yield* blocks("cases", run.cases, (each) => stringifyJson(packer.evidence(each)));
  yield* blocks("answers", packer.answerKeys(), (key) => textOfAnswer(run.answers[key] as Answer));
  yield `<script>${SCRIPT.text}</script>\n</body>\n</html>\n`;
}

/** Inert elements named `NAME-0`, `NAME-1` and so on, with a line of JSON for each item. */
function* blocks<T>(name: string, items: readonly T[], lineOf: (item: T) => string): Iterable<string> {
  for (let start = 0; start < items.length; start += BLOCK_LINES) {
    yield `<script type="application/x-ndjson" id="${name}-${start / BLOCK_LINES}">`;
    let chunk = "";
    for (const item of items.slice(start, start + BLOCK_LINES)) {
      chunk += `${lineOf(item)}\n`;
      if (chunk.length < CHUNK_LENGTH) continue;
      yield withoutMarkup(chunk);
      chunk = "";
    }
    yield `${withoutMarkup(chunk)}</script>\n`;
  }
}

// In JSON a `<` can only stand inside a string, where this escape reads the same.
function withoutMarkup(json: string): string {
  return json.replaceAll("<", "\\u003c");
}
