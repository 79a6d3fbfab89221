// Small servers without an SDK. A line that ends in "never" must be reported as one that never ran, and no other may be.
import { execaSync } from "execa";

export const has = (command, ...args) => !execaSync(command, args, { reject: false }).failed;

/** It fits `initialize`, `tools/list` and `tools/call` alike. */
export const RESULT = JSON.stringify({
  protocolVersion: "2025-11-25",
  capabilities: { tools: {} },
  serverInfo: { name: "small", version: "1" },
  tools: [{ name: "say", inputSchema: { type: "object" }, annotations: { readOnlyHint: true } }],
  content: [],
});

/** Each case has a start of its own. */
export const specOf = (...words) => ({
  tools: [
    { name: "say", testCases: words.map((word) => ({ name: word, input: { word }, expect: { success: true } })) },
  ],
});

export const registryOf = (entries, rest = {}) => ({
  ...rest,
  implementations: Object.entries(entries).map(([id, entry]) => ({ id, protocol: "2025-11-25", ...entry })),
});

export const coverageOf = (results, id) => results.implementations.find((one) => one.id === id).coverage;

/** By file, the texts of the lines that never ran. */
export function missedIn(results, id) {
  const { sources, unmeasured } = coverageOf(results, id);
  if (unmeasured) return unmeasured;
  return Object.fromEntries(
    sources.map(({ file, sourceText, hits }) => [
      file,
      hits.flatMap(([line, count]) => (count > 0 ? [] : sourceText.split("\n")[line - 1].trim())),
    ]),
  );
}

export const marked = (source) => source.split("\n").flatMap((line) => (line.endsWith("never") ? line.trim() : []));

export const JAVASCRIPT = `import { createInterface } from "node:readline";
import { used } from "dependency";

function say({ word }) {
  if (word === "one") {
    return used();
  } else if (word === "two") {
    return Object.values(process.env).filter((value) => /node.cjs|probes|restore/.test(value));
  }
  throw new Error( // never
    "unknown",
  );
}

const idle = async () => {
  const lazy = await import("./lazy.js"); // never
  return lazy.later(); // never
};
globalThis.idle = idle;

createInterface({ input: process.stdin }).on("line", (line) => {
  const { id, method, params } = JSON.parse(line);
  const seen = method === "tools/call" ? say(params.arguments) : undefined;
  if (id !== undefined) console.log(JSON.stringify({ jsonrpc: "2.0", id, result: { ...${RESULT}, seen } }));
});
`;

export const LAZY = `export function later() {
  return 1; // never
}
`;

export const NODE_PROJECT = {
  "package.json": { type: "module" },
  "server.js": JAVASCRIPT,
  "lazy.js": LAZY,
  "node_modules/dependency/package.json": { type: "module", main: "index.js" },
  "node_modules/dependency/index.js": "export function used() {\n  return 1;\n}\nexport const other = () => 2;\n",
  "specs/say.yaml": specOf("one", "two"),
};

export const PYTHON = `import json, os, sys
import dependency

def say(word):
    """A docstring is no line."""
    if word == "one":
        return dependency.used(
            word,
        )
    elif word == "two":
        return os.environ.get("FROM_SITE")
    import lazy  # never
    return lazy.later()  # never

def main():
    for line in sys.stdin:
        message = json.loads(line)
        seen = say(message["params"]["arguments"]["word"]) if message["method"] == "tools/call" else None
        if "id" in message:
            result = {**json.loads('${RESULT}'), "seen": seen}
            print(json.dumps({"jsonrpc": "2.0", "id": message["id"], "result": result}), flush=True)
    os._exit(0)

if __name__ == "__main__":
    main()
`;

export const GO = `package main

import (
	"encoding/json"
	"net/http"
	"os"
)

func idle() int {
	return 1 // never
}

func answer(w http.ResponseWriter, r *http.Request) {
	var message struct{ ID any }
	_ = json.NewDecoder(r.Body).Decode(&message)
	if r.URL.Path == "/idle" {
		idle() // never
	}
	if message.ID == nil {
		w.WriteHeader(202)
		return
	}
	w.Header().Set("Content-Type", "application/json")
	_ = json.NewEncoder(w).Encode(map[string]any{"jsonrpc": "2.0", "id": message.ID, "result": json.RawMessage(\`${RESULT}\`)})
}

func main() {
	_ = http.ListenAndServe("127.0.0.1:"+os.Args[1], http.HandlerFunc(answer))
}
`;

export const RUST = `fn idle() { // never
    println!("idle"); // never
}

fn main() {
    for line in std::io::stdin().lines().map(Result::unwrap) {
        if line.contains("idle") {
            idle(); // never
        }
        if let Some((_, rest)) = line.split_once("\\"id\\":") {
            let id = rest.split([',', '}']).next().unwrap();
            println!(r#"{{"jsonrpc":"2.0","id":{id},"result":{}}}"#, r#"${RESULT}"#);
        }
    }
    std::process::Command::new("kill").args(["-9", &std::process::id().to_string()]).status().unwrap();
}
`;
