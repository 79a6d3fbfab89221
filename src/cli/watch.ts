import type { MatrixOptions } from "../commands/common/options.ts";
import { Watch } from "../commands/watch/watch.ts";
import { renderWatchEvent } from "../report/terminal/changes.ts";
import { EXIT } from "../verdict/problems.ts";
import { printError } from "./errors.ts";
import { stdoutLook } from "./look.ts";
import { present } from "./present.ts";
import { interruption } from "./signals.ts";

/** `test --watch`. Only a signal ends it. */
export async function watch(flags: Parameters<typeof present>[0], options: MatrixOptions): Promise<void> {
  const { stdin, stdout } = process;
  const signal = interruption();
  const manner = { verbose: flags.verbose, interactive: stdin.isTTY === true };
  const watching = new Watch(options, {
    signal,
    present: (run) => present(flags, run, signal),
    onError: printError,
    onEvent: (event) => stdout.write(renderWatchEvent(event, { ...manner, ...stdoutLook() })),
  });
  // The terminal stays in line mode, so there is nothing to restore however we end.
  if (manner.interactive) stdin.on("data", () => watching.runEverything()).on("error", () => {});
  try {
    await watching.run();
  } finally {
    if (manner.interactive) stdin.destroy();
  }
  process.exitCode = signal.reason === "SIGTERM" ? EXIT.terminated : EXIT.interrupted;
}
