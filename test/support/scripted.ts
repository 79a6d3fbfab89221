import { join } from "node:path";
import { runMatrix, runMerge } from "../../src/index.ts";
import { project, ROOT } from "./cli.ts";

const SERVER = join(ROOT, "fixtures/servers/scripted.mjs");

export const structured = (value) => ({ result: JSON.stringify({ content: [], structuredContent: value }) });
export const refusal = (text) => ({ result: JSON.stringify({ isError: true, content: [{ type: "text", text }] }) });
export const rpcError = (code) => ({ error: JSON.stringify({ code, message: "no" }) });

export const caseOf = (key, more = {}) => ({ name: key, input: { key }, expect: { success: "any" }, ...more });

/** A project of scripted servers: `answers` has each one's answer by key, and the tool `say` a case for each key. */
export function scripted(answers, { cases = undefined, registry = {}, entries = {}, tools = {}, spec = {} } = {}) {
  const keys = [...new Set(Object.values(answers).flatMap((byKey) => Object.keys(byKey)))];
  const implementations = Object.keys(answers).map((id) => ({
    id,
    command: process.execPath,
    args: [SERVER, "--mode", `${id}.json`],
    protocol: "2025-11-25",
    ...entries[id],
  }));
  const folder = project({ "mcp-rigor.yaml": { version: 1, implementations, ...registry } });
  const script = (id, byKey, listed = tools[id]) => folder.write(`${id}.json`, { tools: listed, answers: byKey });
  const specify = (testCases, more = spec) =>
    folder.write("specs/say.json", { version: 1, isolation: "shared", tools: [{ name: "say", testCases }], ...more });
  for (const [id, byKey] of Object.entries(answers)) script(id, byKey);
  specify(cases ?? keys.map((key) => caseOf(key)));
  return {
    ...folder,
    script,
    specify,
    test: (options = {}) => runMatrix({ cwd: folder.dir, ...options }),
    merge: (files, options = {}) => runMerge({ cwd: folder.dir, files, ...options }),
  };
}

export const find = (result, key) => result.cases.find(({ name }) => name === key);
