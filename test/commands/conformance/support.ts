import { spawnSync } from "node:child_process";
import { existsSync } from "node:fs";
import { join } from "node:path";
import { ROOT } from "../../support/cli.ts";
import { testNeeding } from "../../support/needs.ts";

export const FIXTURES = join(ROOT, "fixtures/conformance");
export const NODE = process.env.MCP_RIGOR_NODE || process.execPath;

const major = Number(/\d+/.exec(spawnSync(NODE, ["--version"], { encoding: "utf8" }).stdout ?? "")?.[0]);

export const testWithSuite = testNeeding(
  "Node 22 in MCP_RIGOR_NODE, and `npm ci --prefix fixtures/conformance`",
  major >= 22 && existsSync(join(FIXTURES, "node_modules/@modelcontextprotocol/conformance")),
);

export const conformance = (...args) => ["conformance", "--suite-dir", FIXTURES, ...args];

export const httpServer = (id, file, flags = [], rest = {}) => ({
  id,
  command: process.execPath,
  args: [join(ROOT, "fixtures", file), ...flags, "--http", "${port}"],
  url: "http://127.0.0.1:${port}/mcp",
  ...rest,
});

/** The status of each of an implementation's checks, by id. */
export const statusesOf = ({ checks }, id) =>
  Object.fromEntries(checks.filter(({ implementation }) => implementation === id).map((one) => [one.id, one.status]));
