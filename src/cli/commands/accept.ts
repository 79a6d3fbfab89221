import { type Command, InvalidArgumentError } from "commander";
import type { AcceptOptions } from "../../commands/accept/accept.ts";
import { examples, limit } from "../flags.ts";

export function addAccept(program: Command): void {
  program
    .command("accept")
    .description("write findings of the last run to the baseline, so that they no longer fail a run")
    .argument("<ids...>", "the numbers that the report gives them", id)
    .requiredOption("--reason <text>", "why they are accepted")
    .option("--baseline <file>", "the file to write to (default: the run's, or the registry's, or baseline.yaml)")
    .option("--output-dir <dir>", "where the run's reports are", "test-results")
    .option("--limit <name=n>", "change a limit; repeatable", limit)
    .addHelpText("after", examples('mcp-rigor accept 3 7 --reason "pydantic reads 1 as true"'))
    .action(async (ids: number[], flags: Omit<AcceptOptions, "ids"> & { limit?: AcceptOptions["limits"] }) => {
      const [{ runAccept }, { plainText }, { plural }] = await Promise.all([
        import("../../commands/accept/accept.ts"),
        import("../../report/lines.ts"),
        import("../../base/text/words.ts"),
      ]);
      const { findings, file, added, isInUse } = await runAccept({ ...flags, ids, limits: flags.limit });
      const lines = [
        ...findings.map((finding) => `Accepted [${finding.id}] ${finding.title}`),
        added > 0 ? `Added ${plural(added, "entry", "entries")} to ${file}.` : `${file} had these entries already.`,
        ...(isInUse ? [] : [`Name ${file} as \`baseline\` in the registry, or with --baseline, to use it.`]),
      ];
      process.stdout.write(`${plainText(lines.map((text) => ({ text })))}\n`);
    });
}

function id(text: string, earlier: number[] = []): number[] {
  if (/^\d{1,9}(?:,\d{1,9})*,?$/.test(text)) return [...earlier, ...text.split(",").filter(Boolean).map(Number)];
  throw new InvalidArgumentError("Give the number that stands before a finding in the report, such as 3.");
}
