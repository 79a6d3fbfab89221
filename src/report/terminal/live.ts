import { DefaultRenderer, Listr, ListrDefaultRendererLogLevels, ListrLogger, ProcessOutput } from "listr2";
import { painter } from "./style.ts";
import { cellText, widest } from "./table.ts";
import type { Tally } from "./tally.ts";
import { wrapHard } from "./wrap.ts";

export interface ProgressOptions {
  stream: NodeJS.WritableStream & { columns?: number; rows?: number };
  tty: boolean;
  color: boolean;
}

const REFRESH_MS = 100;
const LATEST_FINDINGS = 5;

/** Leaves the streams as they are, where listr2 would hold back all other output. */
class SharedOutput extends ProcessOutput {
  override hijack(): void {}
  override release(): void {}
}

/** Shows a task per implementation, and returns what ends the display. */
export function showLive(tally: Tally, { stream, color }: ProgressOptions): () => Promise<void> {
  const ids = [...tally.implementations.keys()];
  const width = widest(ids);
  const paint = painter(color);
  // A line that the terminal wraps could not be erased again.
  const fit = (text: string): string => wrapHard(cellText(text), (stream.columns || 80) - 4)[0] ?? "";
  const titleOf = (id: string): string => fit(`${id.padEnd(width)}  ${tally.describe(id)}`);
  const watchers = new Set<() => void>();
  let stopped = false;
  let shown: string[] = [];

  const draw = (lines: string[]): void => {
    if (lines.join() === shown.join()) return;
    const erase = shown.length > 0 ? `\r\x1b[${shown.length}A\x1b[J` : "";
    stream.write(erase + lines.map((line) => `${line}\n`).join(""));
    shown = lines;
  };

  // The stock renderer draws on every change, and hides the cursor behind a signal handler that may end the process.
  class Renderer extends DefaultRenderer {
    static override nonTTY = true;
    #drawnAt = 0;

    override update(): void {
      if (stopped || performance.now() - this.#drawnAt < REFRESH_MS / 2) return;
      this.#drawnAt = performance.now();
      for (const watcher of watchers) watcher();
      const message = tally.message ? [paint(fit(tally.message), "dim")] : [];
      const findings = tally.findings.slice(-LATEST_FINDINGS).map((finding) => fit(`Found: ${finding}`));
      const lines = [...this.create().split(/\r?\n/), ...findings];
      draw([...lines.slice(0, (stream.rows || 24) - 2), ...message]);
    }
  }

  const follow = (id: string, task: { title: string; skip(title: string): void }): Promise<void> =>
    new Promise((resolve, reject) => {
      const watcher = (): void => {
        const counts = tally.implementations.get(id);
        task.title = titleOf(id);
        if (!stopped && counts && !["done", "skipped", "error"].includes(counts.phase)) return;
        watchers.delete(watcher);
        if (counts?.phase === "skipped") task.skip(task.title);
        if (counts && (counts.phase === "error" || counts.failed + counts.error > 0)) reject(new Error(task.title));
        else resolve();
      };
      watchers.add(watcher);
      watcher();
    });

  const output = new SharedOutput(stream as NodeJS.WriteStream, stream as NodeJS.WriteStream);
  const plain = Object.values(ListrDefaultRendererLogLevels).map((level) => [level, (text?: string) => text ?? ""]);
  const finished = new Listr<unknown, typeof Renderer>(
    ids.map((id) => ({ title: titleOf(id), task: (_, task) => follow(id, task) })),
    {
      concurrent: true,
      exitOnError: false,
      registerSignalListeners: false,
      renderer: Renderer,
      rendererOptions: {
        clearOutput: true,
        logger: new ListrLogger({ useIcons: true, processOutput: output }),
        color: color ? undefined : Object.fromEntries(plain),
      },
    },
  ).run();

  return async () => {
    stopped = true;
    for (const watcher of watchers) watcher();
    await finished;
    draw([]);
  };
}
