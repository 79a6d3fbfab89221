import { shellLine } from "../base/text/words.ts";
import type { InitResult } from "../commands/init/init.ts";
import type { Redacted } from "../model/redacted.ts";
import { BRIEF } from "../report/findings/finding.ts";
import { diagnosisLines, troubleOf } from "../report/findings/implementations.ts";
import { plainText } from "../report/lines.ts";
import { renderDiagnostics } from "../report/terminal/diagnostics.ts";
import { wantsColor } from "../report/terminal/style.ts";

export function printInit(result: Redacted<InitResult>, program: string[]): void {
  const { stdout, stderr, env } = process;
  const { written, unreached, problems, notes, next } = result;
  for (const server of unreached) {
    const title = { text: `${server.id}: ${troubleOf(server)}` };
    stderr.write(`${plainText([title, ...diagnosisLines(server.diagnosis, BRIEF)])}\n\n`);
  }
  stderr.write(renderDiagnostics(problems as Redacted<typeof problems>, { color: wantsColor(stderr, env) }));
  const lines = [
    ...written.map(({ file, summary }) => `Wrote ${file}: ${summary}`),
    ...notes,
    ...(written.length > 0 ? ["", `Next: ${shellLine([...program, "test", ...next])}`] : []),
  ];
  stdout.write(`${plainText(lines.map((text) => ({ text })))}\n`);
}
