import { expect, test } from "vitest";
import { entry, everyWay, fixture, NOTES, run, STATELESS, WAYS } from "./support.ts";

test("one script answers the server's requests in one era, and input_required in the other", async () => {
  const { verdicts, cases, calls } = await run(
    everyWay(fixture("plain")),
    `
tests:
  - name: answers in order
    steps:
      - tool: { name: echo, arguments: { text: Bo } }
        capture: { name: "$.content[0].text" }
      - tool: { name: ask, arguments: { kinds: [elicitation, sampling, roots, elicitation] } }
        respond:
          elicitation: [{ action: accept, content: { name: "\${name}" } }, { action: decline }]
          sampling: { role: assistant, model: m, content: { type: text, text: hi } }
          roots: [{ uri: "file:///a" }]
        assert:
          json:
            path: $.content[0].text[*]
            equals:
              - { action: accept, content: { name: Bo, age: 30, verified: false } }
              - { role: assistant, model: m, content: { type: text, text: hi } }
              - { roots: [{ uri: "file:///a" }] }
              - { action: decline }
          asked: { path: "$[*].method", equals: [elicitation/create, sampling/createMessage, roots/list, elicitation/create] }
  - name: stops at the question
    steps:
      - tool: { name: ask }
        assert: { status: input_required, asked: { path: "$[0].params.message", equals: Who are you? } }
      - tool: { name: echo }
  - name: has no answer
    steps: [{ tool: { name: ask } }]
  - name: is never asked
    steps: [{ tool: { name: echo }, assert: { status: input_required } }]`,
  );
  expect(verdicts).toEqual({
    "answers in order": "passed",
    "stops at the question": "passed",
    "has no answer": "failed: input-required",
    "is never asked": "failed: expectation",
  });
  for (const { groups } of Object.values(cases)) expect(groups).toEqual([WAYS]);
  expect(calls("http").find(({ inputResponses }) => inputResponses?.sampling)).toHaveProperty("requestState");
});

test("servers that give the same result after different questions diverge", async () => {
  const { cases, verdicts, exitCode } = await run(
    [entry("a", NOTES), entry("b", NOTES, { protocol: STATELESS }), entry("c", NOTES, { flags: ["--mode", "curt"] })],
    `
tests:
  - { name: answered, steps: [{ tool: { name: confirm }, respond: { elicitation: { action: accept } } }] }
  - { name: stopped, steps: [{ tool: { name: confirm }, assert: { status: input_required } }] }`,
  );
  expect(verdicts).toEqual({ answered: "passed", stopped: "passed" });
  for (const { groups, differences } of Object.values(cases)) {
    expect(groups).toEqual([["a", "b"], ["c"]]);
    expect(differences).toMatchObject([{ path: "asked[0].params.message" }]);
  }
  expect(exitCode).toBe(1);
});

test.for(["shared", "test"])(
  "a server that asks for roots at its start gets each case's own (%s)",
  async (isolation) => {
    const { verdicts } = await run(
      [entry("a", fixture("early-roots"))],
      `
tests:
  - name: \${folder}
    each: [{ folder: one }, { folder: two }]
    steps:
      - tool: { name: roots }
        respond: { roots: [{ uri: "file:///\${folder}" }] }
        assert: { json: { path: "$.content[0].text[0].roots[*].uri", equals: ["file:///\${folder}"] } }`,
      { args: ["--isolation", isolation] },
    );
    expect(verdicts).toEqual({ one: "passed", two: "passed" });
  },
);
