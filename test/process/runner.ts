// Stands in for the runner: opens a session to the entry in its argument, and prints the server's process ids.
import { DEFAULT_LIMITS } from "../../src/model/limits.ts";
import { createConnector } from "../../src/protocol/session/connector.ts";

const context = { limits: DEFAULT_LIMITS, lookup: () => undefined, signal: new AbortController().signal, warn() {} };
const session = await createConnector(JSON.parse(process.argv[2]), context).open({
  sandbox: "",
  clientCapabilities: {},
});
const { result } = await session.request("tools/call", { name: "pids" }, { timeoutMs: 30_000 });
console.log(result.content[0].text);
if (process.argv[3] === "close") await session.close();
