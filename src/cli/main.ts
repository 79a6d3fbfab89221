#!/usr/bin/env node
import { CommanderError } from "commander";
import { createProgram } from "./program.ts";

// A reader that has gone, as in `| head`, must not keep the run from cleaning up and writing its reports.
for (const stream of [process.stdout, process.stderr]) stream.on("error", () => {});

async function fail(error: unknown): Promise<void> {
  process.exitCode = (await import("./errors.ts")).printError(error);
}

process.on("uncaughtException", (error) => void fail(error).finally(() => process.exit()));

try {
  await createProgram().parseAsync();
} catch (error) {
  if (error instanceof CommanderError) process.exitCode = error.exitCode === 0 ? 0 : 2;
  else await fail(error);
}
