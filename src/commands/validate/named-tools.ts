import pLimit from "p-limit";
import { member } from "../../base/json/value.ts";
import { suggest } from "../../base/text/words.ts";
import { arrayAt, textAt } from "../../checks/survey.ts";
import type { Column } from "../../engine/column.ts";
import { UsageError } from "../../model/diagnostic.ts";
import { StartError } from "../../model/session.ts";
import { requestAllPages } from "../../protocol/session/pages.ts";

/** Throws a `UsageError`, before any check runs, if `--tools` names a tool that no server lists. */
export async function refuseUnknownTools(
  columns: readonly Column[],
  { tools = [], parallelImpls, timeoutMs }: { tools?: string[]; parallelImpls: number; timeoutMs: number },
): Promise<void> {
  if (tools.length === 0) return;
  const lists = await pLimit(parallelImpls).map(columns, (column) => toolNamesOf(column, timeoutMs));
  if (lists.includes(undefined)) return;
  const known = lists.flatMap((names) => names ?? []);
  const problems = tools
    .filter((name) => !known.includes(name))
    .map((name) => ({ message: `No selected server lists the tool "${name}".`, fix: suggest(name, known) }));
  if (problems.length > 0) throw new UsageError(problems);
}

/** The server's names and the specs'. Undefined where the server gives no list, which the checks then report. */
async function toolNamesOf(column: Column, timeoutMs: number): Promise<string[] | undefined> {
  const { implementation, context, result } = column;
  // A named tool may write, so it is kept from the user's files, and it must be shown that fixed hosts are caught.
  column.usesScratch = true;
  if (implementation.upstreams?.some(({ hosts }) => hosts.length > 0)) await column.start(false);
  const sandbox = context.scratch.folder();
  if (result.status !== "ran") return undefined;
  const session = await column.open({ sandbox, clientCapabilities: {} }).catch((error) => {
    if (!(error instanceof StartError)) throw error;
    column.fail(error.diagnosis);
  });
  if (!session) return undefined;
  try {
    if (!session.server.capabilities.tools) return [];
    const options = { timeoutMs, signal: context.signal };
    const reply = await requestAllPages(session, "tools/list", undefined, options, context.limits);
    if (reply.kind !== "result" || !Array.isArray(member(reply.result, "tools"))) return undefined;
    const names = arrayAt(reply.result, "tools").flatMap((tool) => textAt(tool, "name") ?? []);
    return [...names, ...Object.keys(implementation.toolNames)];
  } finally {
    await session.close();
  }
}
