// Tells action.yml where the corpus of `explore` is, and how its caches' keys begin. Each shard, job and set of inputs
// has its own. actions/cache takes no "." or ".." inside a path, and no comma in a key.
import { createHash } from "node:crypto";
import { appendFileSync } from "node:fs";
import { resolve } from "node:path";

const { RIGOR_OUTPUT_DIR = "", RIGOR_SEARCH = "", GITHUB_OUTPUT } = process.env;
const path = resolve(RIGOR_OUTPUT_DIR.trim() || "test-results", "corpus");
const search = createHash("sha256").update(RIGOR_SEARCH).digest("hex").slice(0, 16);
appendFileSync(GITHUB_OUTPUT, `path=${path}\nprefix=mcp-rigor-corpus-${search}-\n`);
