// Reads its own secrets from the JSON file named by --mode, and is careless with them.
import { readFileSync, writeFileSync } from "node:fs";
import { join } from "node:path";
import { flags, serve } from "../../fixtures/servers/lib/serve.mjs";

const { bearer, key, cookie, password, issued, form, file, early, name } = JSON.parse(readFileSync(flags.mode, "utf8"));

async function send() {
  const reply = await fetch(`${process.env.API}/me?key=${key}&max_tokens=5`, {
    method: "POST",
    headers: { authorization: `Bearer ${bearer}`, cookie: `theme=dark; sid=${cookie}`, "x-api-key": early },
    body: new URLSearchParams({ user: "ann", password }),
  });
  console.error(`sent ${bearer} ${key} ${cookie} ${password}`);
  return reply.text();
}

serve({
  revisions: ["2025-11-25"],
  schemas: { login: { properties: { password: { type: "string", description: "Any" } }, required: ["password"] } },
  annotations: { login: { readOnlyHint: true }, me: { readOnlyHint: true } },
  tools: {
    early: () => `${name} uses ${early}`,
    async me() {
      await send();
      const structuredContent = { access_token: issued, note: `${name} has ${form}`, next_page_token: "page-0002" };
      return { content: [{ type: "text", text: `${"x".repeat(70)} ${bearer}\n${password}` }], structuredContent };
    },
    save({ dir }) {
      writeFileSync(join(dir, "config"), `first ${file}\nDB_PASSWORD=${file}\n`);
      return "saved";
    },
    async crash() {
      await send();
      process.exit(1);
    },
    login: (input) => JSON.stringify({ password: input.password, ok: name === "a" || input.password?.length < 3 }),
  },
});
