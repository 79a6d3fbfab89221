import { plural, some } from "../../base/text/words.ts";
import type { Reporter, RunEvent } from "../../model/event.ts";
import { defuse, visible } from "../visible.ts";
import type { ProgressOptions } from "./live.ts";
import { Tally } from "./tally.ts";

const QUIET_MS = 15_000;
/** The report repeats them all. */
const FINDINGS_IN_A_LOG = 5;

/** `stop` takes the live display off the screen. It may be called twice, and `run-finished` calls it. */
export function createProgress(options: ProgressOptions): Reporter & { stop(): Promise<void> } {
  const tally = new Tally();
  const printPlain = plainPrinter(options.stream, tally);
  let live: Promise<(() => Promise<void>) | undefined> | undefined;
  let stopped = false;
  const stop = async (): Promise<void> => {
    stopped = true;
    await (await live)?.();
  };
  return {
    stop,
    onEvent(event) {
      if (event.type === "run-finished") return stop();
      if (stopped) return;
      tally.add(event);
      if (!options.tty) printPlain(event);
      else if (event.type === "run-started") {
        live ??= import("./live.ts").then(({ showLive }) => (stopped ? undefined : showLive(tally, options)));
      }
    },
  };
}

function plainPrinter(stream: NodeJS.WritableStream, tally: Tally): (event: RunEvent) => void {
  let printedAt = 0;
  const print = (text: string): void => {
    printedAt = performance.now();
    stream.write(`${defuse(visible(text))}\n`);
  };
  return (event) => {
    if (event.type === "run-started") {
      const ids = event.implementations.map(({ id }) => id);
      const cells = Math.max(0, ...event.implementations.map((implementation) => implementation.cells));
      print(`Running ${cells > 0 ? `${plural(cells, "case")} ` : ""}on ${some(ids, 8)}`);
    } else if (event.type === "implementation-changed") {
      if (event.phase === "starting" || event.phase === "running") return;
      print(`${event.implementation}: ${tally.describe(event.implementation)}`);
    } else if (event.type === "finding") {
      if (tally.findings.length <= FINDINGS_IN_A_LOG) print(`Found: ${event.message}`);
    } else if (performance.now() - printedAt > QUIET_MS) {
      // A long run still shows signs of life in a CI log.
      if (event.type === "progress") print(event.message);
      if (event.type === "cell-finished") print(`${event.implementation}: ${tally.describe(event.implementation)}`);
    }
  };
}
