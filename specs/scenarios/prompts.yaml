# yaml-language-server: $schema=../../schemas/spec.schema.json
version: 1
name: Prompts
category: protocol
isolation: shared
requires: { capabilities: [prompts] }
x-prompt: &review { type: ref/prompt, name: review_file }
tests:
  - name: fills in ${what}
    each:
      - { what: both arguments, path: src/a.ts, focus: speed }
      - { what: an empty focus, path: a.txt, focus: "" }
      - { what: text that looks like a template, path: "{focus} %s $1", focus: 日本語 }
      - { what: text that looks like JSON, path: "[1, 2]", focus: "null" }
    steps:
      - request: { method: prompts/get, params: { name: review_file, arguments: { path: "${path}", focus: "${focus}" } } }
        assert:
          json:
            - { path: "$.messages[0].content.text", equals: "Review ${path} for ${focus}." }
            - { path: $.description, exists: false }
  - name: completes the focus "${typed}"
    requires: { capabilities: [completions] }
    each:
      - { typed: "", values: [bugs, security, speed, style], total: 4 }
      - { typed: s, values: [security, speed, style], total: 3 }
      - { typed: speed, values: [speed], total: 1 }
      - { typed: S, values: [], total: 0 }
    steps:
      - request: { method: completion/complete, params: { ref: *review, argument: { name: focus, value: "${typed}" } } }
        assert:
          json:
            - { path: $.completion.values, equals: "${values}" }
            - { path: $.completion.total, equals: "${total}" }
  - name: completes no path
    requires: { capabilities: [completions] }
    steps:
      - request: { method: completion/complete, params: { ref: *review, argument: { name: path, value: s } } }
        assert:
          json: { path: $.completion.values, equals: [] }
  - name: refuses to complete for an unknown prompt
    requires: { capabilities: [completions] }
    steps:
      - request:
          method: completion/complete
          params: { ref: { type: ref/prompt, name: no_such_prompt }, argument: { name: focus, value: s } }
        assert:
          error: { code: -32602 }
  - name: takes what it completed
    requires: { capabilities: [completions] }
    steps:
      - request: { method: completion/complete, params: { ref: *review, argument: { name: focus, value: se } } }
        capture: { focus: "$.completion.values[0]" }
      - request: { method: prompts/get, params: { name: review_file, arguments: { path: a.txt, focus: "${focus}" } } }
        assert:
          json: { path: "$.messages[0].content.text", equals: Review a.txt for security. }
