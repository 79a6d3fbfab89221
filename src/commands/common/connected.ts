import { implementationFromFlag } from "../../config/server-flag.ts";
import { UsageError } from "../../model/diagnostic.ts";
import type { Implementation } from "../../model/implementation.ts";

const COMMAND = "connect";

/** The columns, with those that the `connect` option serves. These count as stdio: one server for each session. */
export function withConnected(columns: Implementation[], ids: string[], cwd: string): Implementation[] {
  const odd = ids.find((id) => !/^[^\s=:/]+$/.test(id) && !columns.some(({ entryId }) => entryId === id));
  if (odd !== undefined) {
    throw new UsageError({ message: `The option connect has the id "${odd}".`, fix: "Use letters, digits and -." });
  }
  const added = ids
    .filter((id) => !columns.some(({ entryId }) => entryId === id))
    .map((id) => implementationFromFlag(`${id}=${COMMAND}`, cwd));
  return [...columns, ...added].map((column) => {
    if (!ids.includes(column.entryId)) return column;
    // Only an entry that names the sandbox is given one for every cell.
    const env = { ...column.env, SANDBOX: "${sandbox}" };
    return { ...column, command: COMMAND, env, transport: "stdio", url: undefined, oauth: undefined };
  });
}
