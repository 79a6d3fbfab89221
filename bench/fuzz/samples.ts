const CONTENT = '{"content":[{"type":"text","text":"{\\"a\\":[1,2.0]} \\u00e9\\n"}],"isError":false}';

export const MESSAGES = [
  `{"jsonrpc":"2.0","id":1,"result":${CONTENT}}`,
  '{"2":30.0,"1":9007199254740993,"\\u0033":-0,"a":1e400,"b":[0.1E-7,null,true,{}]}',
  '[1.50, "1.50", {"10" : "x\\\\"}, -12]',
];

export const SPEC = `version: 1
x-base: &base { path: "\${sandbox}/a.txt", n: 30.0 }
defaults: { timeout: 5s }
compare: { ignore: ["$..etag"], tolerance: { $.a: 1e-9 }, mask: [uuid, { pattern: "pid [0-9]+" }] }
tools:
  - name: read
    category: files
    testCases:
      - name: reads \${n}
        each: [{ n: 1 }, { n: 0x1F }]
        files: { a.txt: "hello", b: { base64: AAEC }, c: { symlink: a.txt } }
        input: { <<: *base, list: [.5, "01", ~] }
        expect: { success: true, content: [{ type: text, textPattern: "^h" }] }
---
name: more
tests:
  - name: lists
    requires: { capabilities: [tools] }
    steps:
      - request: { method: tools/list }
        assert: { json: { path: $.tools, contains: { name: add } } }
        capture: { first: "$.tools[0].name" }
      - tool: { name: "\${first}", arguments: { a: 2 } }
        assert: { status: error, error: { code: -32602, matches: (?i)no } }
`;

export const REGISTRY = `version: 1
reference: a
redact: ["\${env.HOME}", { pattern: "sk-\\\\w+" }]
limits: { pages: 5 }
implementations:
  - &a { id: a, command: node, args: [a.js, 1], env: { K: true }, build: "make all", toolNames: { x: y } }
  - <<: *a
    id: b
    protocol: [2025-06-18, 2026-07-28]
    url: http://127.0.0.1:\${port}/mcp
    headers: { Authorization: "Bearer \${env.TOKEN}" }
    startupTimeout: 2s
`;

export const JSON_FILES = [
  `// a spec
{ "tools": [{ "name": "add", "testCases": [
  { "name": "one", "input": { "a": 1.0, "2": [null] }, /* why */ "expect": { "json": { "path": "$.a", "equals": 1 } }, },
] }] }`,
  '{"tests":[{"name":"t","steps":[{"request":{"method":"ping"},"timeoutMs":5,"capture":{"a":"$"}}]}]}',
  '{"implementations":[{"id":"a","command":"node","args":["a"],"env":{"K":"v"},"inheritEnv":["A"]}]}',
  '{"mcpServers":{"a b":{"command":"npx","args":["${HOME:-x}"],"env":{"K":"${env:K}"}},"c":{"type":"http","url":"http://127.0.0.1/mcp","headers":{"A":"b"}}}}',
];

export const ADDED_SPEC = {
  tools: [{ name: "new", testCases: [{ name: "added", input: { a: "x\n# y" } }] }],
  tests: [{ name: "added", steps: [{ request: { method: "ping" }, capture: { a: "$" } }] }],
};

export const YAML_BASELINES = [
  `version: 1
x-go: &go { implementation: go, reason: slow }
entries:
  # kept
  - implementation: a # why
    case: add/one
    path: $.a
    value: 9007199254740993
  - <<: *go
    tool: add
    kind: value
    value: >-
      two
      lines

  - { implementation: b, check: "x/*" }
`,
  "# kept\nentries: [{ implementation: a, case: b, failure: crash }, { implementation: a, surface: tool/c },]\n",
];

export const JSON_BASELINE = `// kept
{ "entries": [
  { "implementation": "a", "case": "add/one", "path": "$.a", "value": 9007199254740993 }, // why
  /* b */ { "implementation": "b", "tool": "add",
    "kind": "value", "value": "1" },
  { "implementation": "b", "check": "x/*" }
] }`;
