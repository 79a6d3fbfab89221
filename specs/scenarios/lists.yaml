# yaml-language-server: $schema=../../schemas/spec.schema.json
version: 1
name: Lists
category: protocol
isolation: shared
tests:
  - name: lists a tool, then calls it
    requires: { capabilities: [tools] }
    steps:
      - request: { method: tools/list, allPages: true }
        assert:
          json:
            - { path: $.tools, length: 14 }
            - { path: $.tools, contains: { name: bash, annotations: { readOnlyHint: false } } }
      - tool: { name: add_numbers, arguments: { a: 2, b: 3 } }
        assert:
          content: [{ type: text, text: "5" }]
  - name: lists the resource, then reads it
    requires: { capabilities: [resources] }
    steps:
      - request: { method: resources/list, allPages: true }
        assert:
          json:
            - { path: $.resources, length: 1 }
            - { path: "$.resources[0]", contains: { name: about, mimeType: text/plain } }
        capture: { uri: "$.resources[0].uri" }
      - request: { method: resources/read, params: { uri: "${uri}" } }
        assert:
          json:
            path: $.contents
            equals: [{ uri: "${uri}", mimeType: text/plain, text: A small workspace server. }]
  - name: lists the template
    requires: { capabilities: [resources] }
    steps:
      - request: { method: resources/templates/list, allPages: true }
        assert:
          json: { path: "$.resourceTemplates[*].uriTemplate", equals: ["workspace://greeting/{name}"] }
  - name: lists the prompt, then gets it
    requires: { capabilities: [prompts] }
    steps:
      - request: { method: prompts/list, allPages: true }
        assert:
          json:
            - { path: "$.prompts[0].arguments[*].name", equals: [path, focus] }
            - { path: "$.prompts[0].arguments[0].required", equals: true }
        capture: { prompt: "$.prompts[0].name" }
      - request: { method: prompts/get, params: { name: "${prompt}", arguments: { path: a.txt } } }
        assert:
          json:
            path: $.messages
            equals: [{ role: user, content: { type: text, text: Review a.txt for bugs. } }]
