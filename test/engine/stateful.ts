import { join } from "node:path";
import { ROOT } from "../support/cli.ts";

export const stateful = (id, more = {}) => ({
  id,
  command: process.execPath,
  args: [join(ROOT, "test/engine/stateful.mjs"), "--mode", id],
  protocol: "2025-11-25",
  ...more,
});

export const tool = (name, input = {}, more = {}) => ({ tool: { name, arguments: input }, ...more });
