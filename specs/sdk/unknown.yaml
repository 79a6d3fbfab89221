# yaml-language-server: $schema=../../schemas/spec.schema.json
version: 1
# What an SDK says of a name that it does not know. Every one must refuse; the comparison finds how.
name: Unknown
category: protocol
isolation: shared
tests:
  - name: tool
    steps:
      - tool: { name: no_such_tool }
        assert: { status: error }
  - name: method
    steps:
      - request: { method: no/such/method }
        assert:
          error: { code: -32601 }
  - name: resource
    steps:
      - request: { method: resources/read, params: { uri: "workspace://none" } }
        assert: { status: error }
  - name: prompt
    steps:
      - request: { method: prompts/get, params: { name: no_such_prompt } }
        assert:
          error: { code: -32602 }
  - name: cursor
    steps:
      - request: { method: prompts/list, params: { cursor: never-given } }
        assert: { status: any }
