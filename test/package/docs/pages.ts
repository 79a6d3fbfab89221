import { readFileSync } from "node:fs";
import { join } from "node:path";
import { globSync } from "tinyglobby";
import { ROOT } from "../../support/cli.ts";

export const PAGES = globSync(["*.md", "docs/*.md", "{implementations,fixtures/*}/README.md"], { cwd: ROOT }).sort();

export const read = (page) => readFileSync(join(ROOT, page), "utf8");

export const blocksOf = (page, language) =>
  [...read(page).matchAll(new RegExp(`^\`\`\`${language}\n(.*?)^\`\`\``, "gms"))].map(([, text]) => text);
