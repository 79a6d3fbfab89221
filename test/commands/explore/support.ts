import { join } from "node:path";
import { pathToFileURL } from "node:url";
import { INTEGER, object, STRING } from "../../search/support.ts";
import { project, ROOT } from "../../support/cli.ts";

export { BOOLEAN, INTEGER, NUMBER, object, STRING } from "../../search/support.ts";

/** No limit of time is reached, so that a busy machine finds the same. */
export const EXPLORE = ["explore", "--seed", "1", "--budget", "10m", "--timeout", "30s"];

export const ofText = (run) => ({ say: { input: object({ text: STRING }), run } });
export const ofNumber = (run, more) => ({ f: { input: object({ n: INTEGER }), run, ...more } });

/** The porting fixture as `right`, and as `port` with these bugs in it. */
export const registry = (...bugs) => ({ version: 1, implementations: [variant("right"), variant("port", ...bugs)] });

function variant(id, ...bugs) {
  const mode = bugs.length > 0 ? ["--mode", bugs.join()] : [];
  return { id, command: process.execPath, args: [join(ROOT, "fixtures/explore/server.mjs"), ...mode] };
}

/**
 * A folder with a registry of small servers. Each is `{ TOOL: { input, run, ...listing } }`, where `run` is source
 * text, and writes what it receives to ID.log.
 */
export function servers(byId, { files = {}, ...settings } = {}) {
  const library = pathToFileURL(join(ROOT, "fixtures/servers/lib/serve.mjs"));
  const sourceOf = (tools) => {
    const listing = Object.entries(tools).map(([name, { input, run: _, ...rest }]) => ({
      name,
      inputSchema: input,
      annotations: { readOnlyHint: true },
      ...rest,
    }));
    return `import { serve } from "${library}";
      import fs from "node:fs";
      let calls = 0;
      const json = (value) => ({ content: [], structuredContent: value });
      const refusal = { content: [], isError: true };
      serve({
        tools: { ${Object.entries(tools).map(([name, { run }]) => `${name}: ${run}`)} },
        methods: { "tools/list": () => ({ tools: ${JSON.stringify(listing)} }) },
      });`;
  };
  const ids = Object.keys(byId);
  const folder = project({ ...Object.fromEntries(ids.map((id) => [`${id}.mjs`, sourceOf(byId[id])])), ...files });
  const implementations = ids.map((id) => ({
    id,
    command: process.execPath,
    args: [`${id}.mjs`, "--journal", folder.path(`${id}.log`)],
  }));
  if (!files["mcp-rigor.yaml"]) folder.write("mcp-rigor.yaml", { version: 1, implementations, ...settings });
  const calls = (id) =>
    folder
      .read(`${id}.log`)
      .split("\n")
      .flatMap((line) => (line.includes('"tools/call"') ? JSON.parse(line).params : []));
  const explore = (...args) => folder.run([...EXPLORE, "--runs", "60", ...args]);
  return { ...folder, calls, explore };
}

export const idsOf = ({ results }) => results.cases.map(({ id }) => id);
