import { isObject, type Json, member } from "../../../base/json/value.ts";
import { dialectOf } from "../../../json-schema/check/dialect.ts";
import { schemaProblems } from "../../../json-schema/check/validate.ts";
import { readAnnotations } from "../../../protocol/session/headers.ts";
import { type Check, STATELESS } from "../check.ts";
import type { CheckedServer } from "../checked-server.ts";
import { excerpt } from "../link/exchange.ts";
import { arrayAt, listed, noneIn, textAt } from "../survey.ts";
import { fail, inconclusive, judgeEach, pass, type Verdict } from "../verdict.ts";
import { areUnique, areWellFormed, isServed } from "./lists.ts";

const DRAFT_07 = "http://json-schema.org/draft-07/schema#";

async function problemsInSchema({ revision, options }: CheckedServer, schema: Json): Promise<string[]> {
  // A pattern that JavaScript cannot compile breaks only a SHOULD of JSON Schema.
  const problemsIn = async (written: Json): Promise<string[]> =>
    (await schemaProblems(written, options.limits)).filter((problem) => !/regular expression/i.test(problem));
  const problems = await problemsIn(schema);
  // No dialect is the default before 2025-11-25.
  const mayBeOlder = problems.length > 0 && revision < "2025-11-25" && isObject(schema) && !schema.$schema;
  return mayBeOlder && (await problemsIn({ ...schema, $schema: DRAFT_07 })).length === 0 ? [] : problems;
}

async function schemasAreValid(server: CheckedServer, key: string): Promise<Verdict> {
  const listing = await listed(server, "tool");
  const judged = [];
  for (const { value, name, frames } of listing.items) {
    const schema = member(value, key);
    if (!isObject(schema) || !dialectOf(schema)) continue;
    judged.push({ name, frames, problems: await problemsInSchema(server, schema) });
  }
  return judgeEach(judged, noneIn(listing, `tool with an ${key} of a known dialect`), ({ name, problems }) =>
    problems.map((problem) => `${name}: ${problem}`),
  );
}

export const toolChecks: Check[] = [
  {
    id: "tools/list",
    level: "must",
    title: "A server that declares tools serves `tools/list`",
    section: { "2024-11-05": "server/tools#listing-tools", "2026-07-28": "server/tools#capabilities" },
    capability: "tools",
    run: (server) => isServed(server, "tool"),
  },
  {
    id: "tools/definitions",
    level: "must",
    title: "Each tool has a name, an object `inputSchema`, and fields of the right types",
    section: "server/tools#tool",
    capability: "tools",
    run: (server) => areWellFormed(server, "tool"),
  },
  {
    id: "tools/input-schemas",
    level: "must",
    title: "Each `inputSchema` is valid JSON Schema",
    section: "server/tools#tool",
    capability: "tools",
    run: (server) => schemasAreValid(server, "inputSchema"),
  },
  {
    id: "tools/output-schemas",
    level: "must",
    title: "Each `outputSchema` is valid JSON Schema",
    section: { "2025-06-18": "server/tools#tool", "2025-11-25": "basic#schema-validation" },
    since: "2025-06-18",
    capability: "tools",
    run: (server) => schemasAreValid(server, "outputSchema"),
  },
  {
    id: "tools/unique-names",
    level: "should",
    title: "No two tools share a name",
    section: { "2024-11-05": "server/tools#tool", "2025-11-25": "server/tools#tool-names" },
    capability: "tools",
    run: (server) => areUnique(server, "tool"),
  },
  {
    id: "tools/name-format",
    level: "should",
    title: "A tool's name is 1 to 128 ASCII letters, digits, `_`, `-` and `.`",
    section: "server/tools#tool-names",
    since: "2025-11-25",
    capability: "tools",
    async run(server) {
      const listing = await listed(server, "tool");
      return judgeEach(listing.items, noneIn(listing), ({ value }) => {
        const name = textAt(value, "name");
        return name !== undefined && !/^[\w.-]{1,128}$/.test(name) && `A tool is named ${excerpt(name)}`;
      });
    },
  },
  {
    id: "tools/stable-order",
    level: "should",
    title: "Tools are listed in the same order each time",
    section: "server/tools#capabilities",
    ...STATELESS,
    capability: "tools",
    async run(server) {
      const exchanges = [];
      for (let round = 0; round < 3; round++) exchanges.push(await server.request("tools/list"));
      const orders = exchanges.map(({ result }) => arrayAt(result, "tools").map((tool) => textAt(tool, "name")));
      if (orders[0]?.length === 0) return noneIn(await listed(server, "tool"));
      if (new Set(orders.map((names) => names.join())).size === 1) return pass(...exchanges);
      const sameTools = new Set(orders.map((names) => names.toSorted().join())).size === 1;
      return sameTools ? fail("The order changed between requests.", ...exchanges) : inconclusive("The tools changed.");
    },
  },
  {
    id: "tools/header-annotations",
    level: "must",
    title: "Each `x-mcp-header` is a unique header name on a plain argument",
    section: "server/tools#x-mcp-header",
    ...STATELESS,
    capability: "tools",
    async run(server) {
      const listing = await listed(server, "tool");
      const annotated = listing.items
        .map((tool) => ({ ...tool, ...readAnnotations(member(tool.value, "inputSchema")) }))
        .filter(({ mirrored }) => mirrored.length > 0);
      const none = noneIn(listing, "tool with x-mcp-header");
      return judgeEach(annotated, none, ({ name, problem }) => problem && `${name}: ${problem}`);
    },
  },
];
