import { expect, test } from "vitest";
import { listenToStep } from "../../src/engine/notices.ts";

const session = {
  server: { protocolVersion: "2025-11-25", capabilities: {} },
  responds: async () => true,
  listen(hear) {
    hear({ method: "notifications/message", params: { level: "info" } });
    hear({ method: "notifications/tools/list_changed" });
    return () => {};
  },
};

test.for([
  [undefined, ["tools/list_changed"]],
  ["error", ["log at info", "tools/list_changed"]],
])("logs count among the kinds only where a level was asked for: %s", async ([logLevel, kinds]) => {
  const step = { isHurried: true, action: { kind: "request", logLevel }, expect: {} };
  const end = await listenToStep(step, {}, session, { signal: new AbortController().signal });
  expect(Object.keys((await end()).notified)).toEqual(kinds);
});
