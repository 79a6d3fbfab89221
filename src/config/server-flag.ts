import { messageOf } from "../base/text/words.ts";
import { UsageError } from "../model/diagnostic.ts";
import type { Implementation } from "../model/implementation.ts";
import { COMMAND_LINE_FIX, parseCommandLine } from "./command-line.ts";
import { transportAt } from "./hosts/server.ts";
import { columnsOf } from "./implementation.ts";
import type { TargetInput } from "./input.ts";
import { Document } from "./read/document.ts";

/** Reads `--server ID=COMMAND_OR_URL`. Throws a `UsageError`. */
export function implementationFromFlag(text: string, cwd: string): Implementation {
  const [, id, line] = /^\s*([^\s=:/]+)=\s*(\S.*)$/s.exec(text) ?? [];
  if (id === undefined || line === undefined) {
    const fix = 'Write it as in --server "go=./server --stdio" or --server live=https://example.com/mcp';
    throw new UsageError({ message: "--server takes ID=COMMAND or ID=URL.", fix });
  }
  const url = /^[a-z][a-z\d+]*:\/\//i.test(line) ? line.trim() : undefined;
  const document = new Document({ value: null }, { cwd });
  const [column] = columnsOf(
    document,
    { id, ...(url ? { url, transport: transportAt(url) } : commandIn(id, line)) },
    id,
  );
  if (document.problems.length === 0)
    return { ...(column as Implementation), ...(url && { isTransportGuessed: true }) };
  throw new UsageError(document.problems.map(({ message, fix }) => ({ message: `--server ${id}: ${message}`, fix })));
}

function commandIn(id: string, line: string): TargetInput {
  try {
    return parseCommandLine(line);
  } catch (error) {
    throw new UsageError({ message: `--server ${id} cannot be run: ${messageOf(error)}.`, fix: COMMAND_LINE_FIX });
  }
}
