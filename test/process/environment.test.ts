import { beforeEach, expect, test, vi } from "vitest";
import { connect, textOf } from "../protocol/session/servers.ts";

beforeEach(() => {
  vi.stubEnv("RUNNER_ONE", "1");
  vi.stubEnv("RUNNER_TWO", "2");
});

test.for([
  [false, []],
  [["RUNNER_ONE", "UNSET"], ["RUNNER_ONE"]],
  [true, ["RUNNER_ONE", "RUNNER_TWO"]],
])("with inheritEnv %j a server is found on PATH and sees %j", async ([inheritEnv, names], t) => {
  const env = { KEY: "${env.TOKEN}", ROOT: "${sandbox}" };
  const { session, sandbox } = await connect(t, "plain", { command: "node", env, inheritEnv });
  const seen = JSON.parse(await textOf(session, "environment"));
  expect(seen).toMatchObject({ KEY: "open-sesame", ROOT: sandbox, PATH: process.env.PATH });
  expect(Object.keys(seen).filter((name) => /^(RUNNER_(ONE|TWO)|UNSET)$/.test(name))).toEqual(names);
});
