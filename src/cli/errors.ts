import { type Diagnostic, MachineError, NoPastError, UsageError } from "../model/diagnostic.ts";
import { renderDiagnostics } from "../report/terminal/diagnostics.ts";
import { wantsColor } from "../report/terminal/style.ts";
import { Redactor } from "../secrets/redactor.ts";
import { isCredentialName, SecretFinder } from "../secrets/secrets.ts";
import { EXIT } from "../verdict/problems.ts";

/** Prints what stopped a command, and gives the exit code. */
export function printError(error: unknown): number {
  const diagnostics: Diagnostic[] =
    error instanceof UsageError || error instanceof MachineError
      ? error.diagnostics
      : [
          {
            message: (error instanceof Error && error.stack) || String(error),
            fix: "This is a fault of mcp-rigor. Please report it.",
          },
        ];
  const color = wantsColor(process.stderr, process.env);
  process.stderr.write(renderDiagnostics(redactorFor(diagnostics).seal(diagnostics), { color }));
  // The GitHub action goes on without the comparison after this refusal, and after no other.
  if (error instanceof NoPastError) process.send?.("no-past");
  return error instanceof UsageError ? EXIT.usage : EXIT.error;
}

/** For what the parser of flags has to say, which quotes them. */
export function printComplaint(text: string): void {
  process.stderr.write(redactorFor([]).text(text));
}

/** The registry may be what could not be read, so secrets are looked for in whatever is at hand. */
function redactorFor(diagnostics: Diagnostic[]): Redactor {
  const finder = new SecretFinder(process.env);
  for (const name of Object.keys(process.env)) if (isCredentialName(name) && name !== "PWD") finder.variable(name);
  const search = (text: string): void => {
    for (const [, name = "", value = ""] of text.matchAll(/([\w-]+)["']?\s*[:=]\s*["']?((?:\w+ )?[^\s"',{}$]+)/g))
      finder.named(name, value);
    const listed = /\bredact["']?\s*:\s*\[([^\]{]*)/.exec(text)?.[1] ?? "";
    for (const item of listed.match(/[^\s"',$]+/g) ?? []) finder.named("secret", item);
    finder.commandLine(text.split(/[\s"',[\]]+/).filter((word) => !word.includes("${")));
  };
  for (const word of process.argv.slice(2)) search(word);
  finder.commandLine(process.argv.slice(2).filter((word) => !word.includes("${")));
  for (const { sourceLine } of diagnostics) search(sourceLine?.slice(0, 2000) ?? "");
  return new Redactor(finder.secrets);
}
