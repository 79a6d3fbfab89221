import { expect } from "vitest";
import { MACHINE } from "../../../fixtures/oauth/server.mjs";
import { protectedServer } from "../../protocol/auth/support.ts";
import { project } from "../../support/cli.ts";
import { conformance, httpServer, statusesOf, testWithSuite } from "./support.ts";

const registry = (...implementations) => ({ "mcp-rigor.yaml": { version: 1, implementations } });
const made = httpServer("made", "conformance/server.mjs", [], { protocol: "2025-11-25" });

testWithSuite("each server gets the verdicts that it has earned, and a crash costs one scenario", async () => {
  const folder = project(registry(made, httpServer("plain", "servers/plain.mjs"), { id: "pipe", command: "node" }));
  const scenarios =
    "tools-call-simple-text,tools-call-image,tools-call-audio,tools-call-error,prompts-list,resources-list";
  const { exitCode, stdout, results } = await folder.run(conformance("--scenario", scenarios));
  expect(statusesOf(results, "made")).toMatchObject({
    "tools-call-simple-text:tools-call-simple-text": "pass",
    "tools-call-image:scenario": "fail",
    "tools-call-audio:scenario": "fail",
    "tools-call-error:tools-call-error": "fail",
    "resources-list:resources-list": "pass",
    "prompts-list:scenario": "capability-skipped",
  });
  expect(statusesOf(results, "plain")).toMatchObject({ "tools-call-error:scenario": "inconclusive" });
  expect(results.implementations.map(({ protocolVersion }) => protocolVersion)).toEqual(["2025-11-25", "2026-07-28"]);
  expect(stdout).toMatch(/The server exited with code 7.*Out of paint/s);
  expect(stdout).toContain("it left out pipe");
  for (const file of ["summary.md", "junit.xml"])
    expect(folder.read(`test-results/${file}`)).toContain("tools-call-error");
  expect(exitCode).toBe(1);
});

testWithSuite("a baseline excuses a failure, and an entry whose check passes is stale", async () => {
  const folder = project(registry(made));
  const run = (...flags) =>
    folder.run(conformance("--scenario", "tools-call-error", "--baseline", "known.yaml", ...flags));
  await run("--update-baseline");
  const known = await run();
  expect(known.results.checks.filter(({ status }) => status === "fail")).toMatchObject([{ known: true }]);
  expect(known.exitCode).toBe(0);
  folder.write("known.yaml", folder.read("known.yaml").replace(":tools-call-error", ":wire-schema-valid"));
  expect((await run()).results.stale).toEqual([0]);
});

testWithSuite("the suite's requests carry the entry's headers or OAuth token, and no report does", async (t) => {
  const server = await protectedServer(t);
  const headers = { Authorization: "Bearer ${env.TOKEN}" };
  const keyed = httpServer("keyed", "servers/faulty-http.mjs", ["--mode", "token"], {
    headers,
    protocol: "2025-11-25",
  });
  const oauth = { clientId: MACHINE.id, clientSecret: MACHINE.secret };
  const folder = project(registry(keyed, { id: "deployed", url: server.url, oauth }));
  const { results } = await folder.run(conformance("--scenario", "ping,dns-*"), { TOKEN: "open-sesame" });
  for (const id of ["keyed", "deployed"]) {
    // The two reach the server through different HTTP clients.
    const expected = { "ping:ping": "pass", "dns-rebinding-protection:localhost-host-valid-accepted": "pass" };
    expect(statusesOf(results, id)).toMatchObject(expected);
  }
  for (const secret of ["open-sesame", ...server.secrets]) expect(JSON.stringify(results)).not.toContain(secret);
});

testWithSuite("a server that does not start is an error, and a run without a verdict is not green", async () => {
  const folder = project(registry(httpServer("gone", "absent.mjs"), httpServer("plain", "servers/plain.mjs")));
  const run = (...flags) => folder.run(conformance("--scenario", "tools-call-error", ...flags));
  expect((await run()).exitCode).toBe(3);
  expect((await run("-i", "plain")).results).toMatchObject({ exitCode: 1, problems: ["No check could be made."] });
});
