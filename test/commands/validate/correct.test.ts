import { describe, expect, test } from "vitest";
import { CHECKS } from "../../../src/checks/catalog.ts";
import { REVISIONS } from "../../../src/model/revision.ts";
import { entryFor, HANDSHAKE, STATELESS } from "../../protocol/session/servers.ts";
import { serverOn, validate } from "./support.ts";

const WAYS = [
  ...REVISIONS.map((revision) => ["streamable-http", [revision]]),
  ["streamable-http", REVISIONS],
  ["stdio", ["2025-03-26"]],
  ["stdio", [HANDSHAKE]],
  ["stdio", [STATELESS]],
];

describe("a correct server", () => {
  const passed = new Set();

  test.concurrent.for(WAYS)("is accused of nothing on %s in %s", async ([transport, revisions], t) => {
    const entry = await serverOn(t, transport, { revisions, expectedToolCount: 4, expectedCategories: ["text"] });
    const run = await validate(t, entry, { categories: new Map([["text", ["echo"]]]) });
    t.expect(run.diagnosis).toBeUndefined();
    t.expect(run.server.protocolVersion).toBe(revisions.at(-1));
    t.expect(run.checks.filter(({ status }) => status === "fail" || status === "inconclusive")).toEqual([]);
    for (const id of run.having("pass")) passed.add(id);
  });

  test("has passed every check in one of those ways", () => {
    expect(
      CHECKS.filter(({ onlyIfSelected }) => !onlyIfSelected)
        .map(({ id }) => id)
        .filter((id) => !passed.has(id)),
    ).toEqual([]);
  });
});

test("a server on HTTP+SSE gets the checks that fit that transport", async (t) => {
  const { byId } = await validate(t, entryFor("plain", { transport: "sse" }), {
    only: ["http", "hosts", "tools/list"],
  });
  for (const id of ["tools/list", "http/stream-purity", "hosts/sdk-1", "hosts/client-2"]) {
    expect(byId[id]).toMatchObject({ status: "pass" });
  }
  expect(byId["http/origin"].status).toBe("fail");
  expect(byId["http/session-id"].status).toBe("not-applicable");
});
