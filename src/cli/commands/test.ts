import { type Command, Option } from "commander";
import type { MatrixOptions } from "../../commands/common/options.ts";
import {
  coverageFlags,
  examples,
  list,
  milliseconds,
  optionsOf,
  repeatable,
  type SharedFlags,
  shard,
  sharedFlags,
  wholeNumber,
} from "../flags.ts";

interface TestFlags extends SharedFlags, Omit<MatrixOptions, keyof SharedFlags> {
  case?: string[];
  timeout?: number;
  watch?: boolean;
}

export function addTest(program: Command): void {
  const command = program
    .command("test")
    .description("run the specs on every implementation, and compare the answers")
    .argument("[specs...]", "files, folders, globs or pack:NAME (default: the registry's specs, else specs/)");
  coverageFlags(sharedFlags(command))
    .option("-c, --categories <names...>", "only these categories", list)
    .option("-t, --tools <names...>", "only the cases that call these tools", list)
    .option("--grep <text>", "only the cases whose id holds this text")
    .option("--case <id>", "only this case; repeatable", repeatable)
    .option("--timeout <ms>", "for steps that set no limit of their own (default: 30s)", milliseconds)
    .option("--parallel-impls <n>", "implementations at once (default: all)", wholeNumber(1))
    .option("--parallel-tests <n>", "cases at once on each implementation", wholeNumber(1))
    .addOption(new Option("--isolation <kind>", "a session for each case, or one for all").choices(["test", "shared"]))
    .option("--shard <k/n>", "the k-th of n equal parts of the cases", shard)
    .option("--against <git:ref|results.json>", "compare with an earlier commit, or with a stored run")
    .option("--repeat <n>", "run each case n times, to tell noise from differences", wholeNumber(1))
    .option("--retries <n>", "try a failed case again; one that then passes is flaky", wholeNumber(0))
    .option("--trace", "write each case's frames to traces/ in the output folder")
    .option("--bail", "stop at the first failure or divergence")
    .option("--watch", "run again what a change to a spec or a server's sources touches")
    .addHelpText(
      "after",
      examples(
        "mcp-rigor test -i rust python",
        "mcp-rigor test specs/files.yaml -t read_file --trace",
        "mcp-rigor test --against git:main",
        "mcp-rigor test -i new --against recorded.json",
        "mcp-rigor test -t read_file --watch",
      ),
    )
    .action(async (specs: string[], { case: cases, timeout: timeoutMs, watch, ...flags }: TestFlags) => {
      const options = { ...optionsOf(flags), specs, cases, timeoutMs };
      if (watch) return (await import("../watch.ts")).watch(flags, options);
      const [{ present }, { runMatrix }] = await Promise.all([
        import("../present.ts"),
        import("../../commands/test/test.ts"),
      ]);
      await present(flags, (hooks) => runMatrix({ ...options, ...hooks }));
    });
}
