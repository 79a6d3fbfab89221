import { mkdirSync } from "node:fs";
import { join } from "node:path";
import { measure } from "../../coverage/measure.ts";
import type { Implementation } from "../../model/implementation.ts";
import type { Run } from "./run.ts";

/** The implementations with instruments, but for those of an earlier commit. The run reads them when it ends. */
export function withCoverage(
  run: Run,
  implementations: Implementation[],
  connected: string[],
): Promise<Implementation[]> {
  const { cwd, redactor, context } = run;
  const parent = context.scratch.folder();
  return Promise.all(
    implementations.map(async (one, at) => {
      if (one.earlier) return one;
      const folder = join(parent, `${at}`);
      mkdirSync(folder);
      const { earlier } = implementations.find((other) => other.earlier?.of === one.id) ?? {};
      const isConnected = connected.includes(one.entryId);
      const { implementation, read } = await measure(one, { cwd, redactor, folder, earlier, isConnected });
      run.coverage.set(one.id, read);
      return implementation;
    }),
  );
}
