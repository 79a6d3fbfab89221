#!/usr/bin/env node
import { CommanderError } from "commander";
import { createProgram } from "./program.ts";

// A reader that has gone, as in `| head`, must not keep the run from cleaning up and writing its reports.
process.stderr.on("error", () => {});
process.stdout
  .on("error", () => {})
  .once("error", ({ code, message }: NodeJS.ErrnoException) => {
    if (code !== "ENOSPC" && code !== "EDQUOT" && code !== "EFBIG") return;
    process.stderr.write(`error: Could not write to stdout: ${message}\n`);
    process.on("exit", (exitCode) => {
      process.exitCode = Math.max(exitCode, 3);
    });
  });

async function fail(error: unknown): Promise<void> {
  process.exitCode = (await import("./errors.ts")).printError(error);
}

process.on("uncaughtException", (error) => void fail(error).finally(() => process.exit()));

const complaints: string[] = [];
try {
  await createProgram((text) => void complaints.push(text)).parseAsync();
} catch (error) {
  if (complaints.length > 0) (await import("./errors.ts")).printComplaint(complaints.join(""));
  if (error instanceof CommanderError) process.exitCode = error.exitCode === 0 ? 0 : 2;
  else await fail(error);
}
