import { describe, expect, test } from "vitest";
import { resultsOf, scenarioChecksOf } from "../../../src/commands/conformance/checks.ts";
import { excuseFor, unmetNeed } from "../../../src/commands/conformance/needs.ts";

const outcome = (checks, exitCode = 0, rest = {}) => ({
  checks: JSON.stringify(checks),
  exit: { exitCode },
  output: "",
  ...rest,
});
const verdicts = (findings) => findings.map(({ id, level, status }) => `${id} ${level} ${status}`);

describe("checks.json", () => {
  test("each status has its verdict, a repeated id its gravest, and an unknown status fails", () => {
    const statuses = { a: ["SUCCESS", "FAILURE", "SUCCESS"], b: ["WARNING"], c: ["SKIPPED"], d: ["INFO"], e: ["NEW"] };
    const checks = Object.entries(statuses).flatMap(([id, all]) => all.map((status) => ({ id, status })));
    expect(verdicts(scenarioChecksOf(outcome(checks, 1)))).toEqual([
      "a must fail",
      "b should fail",
      "c must not-applicable",
      "e must fail",
    ]);
  });

  test("a check keeps its words and link, under its scenario and the suite's version", () => {
    const check = { id: "a", status: "FAILURE", description: "Rule", errorMessage: "Why", details: { got: 1 } };
    const findings = scenarioChecksOf(outcome([{ ...check, specReferences: [{ url: "https://spec.test/a" }] }], 1));
    expect(resultsOf("go", { name: "auth/x", required: true }, findings)).toEqual([
      {
        ...{ implementation: "go", id: "auth/x:a", level: "must", status: "fail", profile: "auth/x" },
        ...{ title: "Rule", message: "Why", url: "https://spec.test/a" },
        suite: expect.stringMatching(/^@modelcontextprotocol\/conformance 0\.2\./),
        evidence: [{ atMs: 0, direction: "note", text: '{"got":1}' }],
      },
    ]);
    expect(resultsOf("go", { name: "extra", required: false }, findings)[0].level).toBe("should");
  });

  test.for([
    ["no file", { checks: undefined }],
    ["half a file", { checks: "[{" }],
    ["a failing exit that no check explains", { exit: { exitCode: 1 } }],
    ["a suite that had to be stopped", { exit: undefined }],
  ])("%s fails the scenario", ([, change]) => {
    const findings = scenarioChecksOf({ ...outcome([{ id: "a", status: "SUCCESS" }]), ...change });
    expect(verdicts(findings).at(-1)).toBe("scenario must fail");
  });

  test("a scenario without a verdict does not pass", () => {
    expect(verdicts(scenarioChecksOf(outcome([{ id: "a", status: "INFO" }])))).toEqual(["scenario must inconclusive"]);
    const onlyShape = [
      { id: "a", status: "SKIPPED" },
      { id: "wire-schema-valid", status: "SUCCESS" },
    ];
    expect(verdicts(scenarioChecksOf(outcome(onlyShape)))).toEqual(["a must not-applicable"]);
  });
});

describe("what a server needs", () => {
  const offer = (capabilities, names, url = "http://127.0.0.1:1/mcp") => ({ url: new URL(url), capabilities, names });

  const listing = (...tools) => ({
    ...offer(
      { tools: {} },
      tools.map(({ name }) => name),
    ),
    guardedTools: tools,
  });
  const reads = { name: "read", annotations: { readOnlyHint: true } };
  const wipes = { name: "wipe", inputSchema: { properties: { region: { "x-mcp-header": "Region" } } } };

  test.for([
    ["http-header-validation", listing(wipes, reads), "inconclusive"],
    ["http-header-validation", listing(reads, wipes), undefined],
    ["http-header-validation", listing({ name: "test_simple_text" }), undefined],
    ["http-custom-header-server-validation", listing(reads, wipes), "inconclusive"],
    ["tools-list", listing(wipes), undefined],
    ["prompts-list", offer({ tools: {} }, []), "capability-skipped"],
    ["resources-subscribe", offer({ resources: { subscribe: false } }, []), "capability-skipped"],
    ["tasks-lifecycle", offer({ tools: {} }, []), "capability-skipped"],
    ["tools-call-error", offer({ tools: {} }, ["echo"]), "inconclusive"],
    ["tools-call-error", offer({ tools: {} }, ["test_simple_text"]), "fail"],
    ["tools-call-error", offer({ tools: {} }, ["test_error_handling"]), undefined],
    ["resources-templates-read", offer({ resources: {} }, ["test://template/{id}/data"]), undefined],
    ["dns-rebinding-protection", offer({}, [], "https://mcp.test/mcp"), "not-applicable"],
    ["dns-rebinding-protection", offer({}, []), undefined],
  ])("%s of %j is %s", ([scenario, server, status]) => {
    expect(unmetNeed(scenario, server)?.status).toBe(status);
  });

  test.for([
    { id: "a", status: "FAILURE", details: { untestable: true } },
    { id: "sep-2575-server-sends-tools-list-changed-on-subscription", status: "WARNING" },
  ])("$id lacks its tool, which fails only a server that is written for the suite", (check) => {
    const untestable = outcome([check], 1);
    expect(scenarioChecksOf(untestable, excuseFor(offer({}, ["echo"])))[0].status).toBe("inconclusive");
    expect(scenarioChecksOf(untestable, excuseFor(offer({}, ["test_simple_text"])))[0].status).toBe("fail");
  });
});
