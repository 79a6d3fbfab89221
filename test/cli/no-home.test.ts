import { expect, test } from "vitest";
import { project } from "../support/cli.ts";

// What Node does for a uid with no passwd entry, where HOME is not set.
const NO_ENTRY = `const os = require("os");
os.homedir = os.userInfo = () => { throw new Error("uv_os_homedir returned ENOENT"); };
require("module").syncBuiltinESMExports();`;

test.each([[["test", "--config", ".vscode/mcp.json", "pack:core"]], [["login", "web", "--forget"]]])(
  "%j tells a user with no home to set one",
  async (args) => {
    const folder = project({
      "preload.cjs": NO_ENTRY,
      ".vscode/mcp.json": { servers: { a: { command: "${userHome}/server" } } },
      "mcp-rigor.yaml": { version: 1, implementations: [{ id: "web", url: "http://127.0.0.1:1/mcp", oauth: true }] },
    });
    const env = { NODE_OPTIONS: "--require ./preload.cjs", XDG_STATE_HOME: undefined, MCP_RIGOR_LOGINS: undefined };
    const { exitCode, stderr } = await folder.run(args, env);
    expect([exitCode, stderr]).toEqual([2, expect.stringContaining("Set HOME")]);
    expect(stderr).not.toMatch(/^\s+at /m);
  },
);
