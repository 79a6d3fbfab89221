import { describe, test } from "vitest";
import { CHECKS } from "../../../src/checks/catalog.ts";
import { revisionsOf } from "../../../src/checks/check.ts";
import { isStateless } from "../../../src/model/revision.ts";
import { entryFor } from "../../protocol/session/servers.ts";
import { serverOn, validate } from "./support.ts";

const HTTP = "streamable-http";

/** These are seen only once the wait for them has run out. */
const SILENT = /^stdio\/(split-message|long-line|exit-on-eof)/;
/** What these hear depends on the transport, and the fault does not make them wait. */
const ALSO_ON_STDIO =
  /^(jsonrpc\/(.*-id|notification-silence|parse-error|invalid-request|batch|one-response|utf-8)|cancellation\/(unknown|malformed)|subscriptions\/|progress\/stops|lifecycle\/no-early|stateless\/version-required)/;
const OTHERWISE_TESTED = /^(entry\/|portability\/|stdio\/newline-framing)/;

/** Over HTTP each check runs in the newest revision of each era that it has. */
function waysOf(check) {
  const revisions = revisionsOf(check);
  const eras = [revisions.findLast((each) => !isStateless(each)), revisions.find(isStateless)].filter(Boolean);
  if (["hosts/sdk-1", "http/reconnection"].includes(check.id)) return [[HTTP, eras[0]]];
  const stdio = [["stdio", eras.at(-1)]];
  if (check.id.startsWith("stdio/") || check.id === "lifecycle/discover-optional") return stdio;
  const cancelsByClosing = (revision) => check.id.startsWith("cancellation/") && isStateless(revision);
  const http = eras.filter((revision) => !cancelsByClosing(revision)).map((revision) => [HTTP, revision]);
  return ALSO_ON_STDIO.test(check.id) ? [...http, ...stdio] : http;
}

describe.concurrent("a check fails the server that has its fault", () => {
  for (const check of CHECKS.filter(({ id }) => !OTHERWISE_TESTED.test(id))) {
    const { id } = check;
    for (const [transport, revision] of waysOf(check)) {
      test(`${id} on ${transport} in ${revision}`, async (t) => {
        const revisions = id === "lifecycle/latest-version" ? ["2024-11-05", revision] : [revision];
        const patience = SILENT.test(id) && { timeoutMs: 1500 };
        const entry = await serverOn(t, transport, { faults: [id], revisions });
        const { checks, diagnosis } = await validate(t, entry, { only: [id], ...patience });
        t.expect(diagnosis).toBeUndefined();
        t.expect(checks).toMatchObject([{ id, status: "fail", message: t.expect.stringMatching(/\w/) }]);
        if (id !== "http/session-id") t.expect(checks[0].evidence.length).toBeGreaterThan(0);
      });
    }
  }

  test("stdio/newline-framing", async (t) => {
    const entry = entryFor("content-length", { framing: "content-length" });
    const { having } = await validate(t, entry, { only: ["stdio/newline-framing", "hosts", "tools/list"] });
    t.expect(having("fail")).toEqual(["stdio/newline-framing", "hosts/sdk-1", "hosts/client-2"]);
    t.expect(having("pass")).toEqual(["tools/list"]);
  });
});
