import pLimit from "p-limit";
import { beforeEach, vi } from "vitest";
import { printError } from "../../src/cli/errors.ts";
import { createProgram } from "../../src/cli/program.ts";
import * as signals from "../../src/cli/signals.ts";
import * as children from "../../src/process/child.ts";
import { CLI, command, PLAIN_ENVIRONMENT } from "./cli.ts";
import { simulatedChild } from "./simulated-child.ts";

const { startChild } = children;
/** A process has one folder, one environment and one stdout. */
const inTurn = pLimit(1);

/**
 * For a file or a `describe` that tests logic, where starts would be most of the cost. A project's `run`, and the fixture
 * servers that speak stdio, then run in this process. It is not for tests of the wire, of processes or of a command.
 */
export function inProcess() {
  beforeEach(() => {
    vi.spyOn(command, "run").mockImplementation((args, options) => inTurn(() => run(args, options)));
    vi.spyOn(signals, "interruption").mockImplementation(() => new AbortController().signal);
    vi.spyOn(children, "startChild").mockImplementation(
      async (one, tailBytes, ...rest) => (await simulatedChild(one, tailBytes)) ?? startChild(one, tailBytes, ...rest),
    );
  });
}

async function run(args, { cwd, env }) {
  const [before, folder] = [{ env: process.env, argv: process.argv, exitCode: process.exitCode }, process.cwd()];
  const spies = [process.stdout, process.stderr].map((stream) => vi.spyOn(stream, "write").mockReturnValue(true));
  const variables = Object.entries({ ...process.env, ...PLAIN_ENVIRONMENT, ...env });
  process.chdir(cwd);
  Object.assign(process, {
    env: Object.fromEntries(variables.filter(([, value]) => value !== undefined)),
    argv: [process.execPath, CLI, ...args],
    exitCode: 0,
  });
  try {
    const exitCode = await createProgram((text) => void process.stderr.write(text))
      .parseAsync(process.argv)
      .then(() => Number(process.exitCode), printError);
    const [stdout, stderr] = spies.map(({ mock }) =>
      mock.calls
        .map(([text]) => text)
        .join("")
        .replace(/\n$/, ""),
    );
    return { exitCode, stdout, stderr };
  } finally {
    for (const spy of spies) spy.mockRestore();
    Object.assign(process, before);
    process.chdir(folder);
  }
}
