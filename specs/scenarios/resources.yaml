# yaml-language-server: $schema=../../schemas/spec.schema.json
version: 1
name: Resources
category: protocol
isolation: shared
requires: { capabilities: [resources] }
tests:
  - name: greets ${segment}
    each:
      - { segment: Ada, name: Ada }
      - { segment: Ada%20Lovelace, name: Ada Lovelace }
      - { segment: Zo%C3%AB, name: Zoë }
      - { segment: a%2Fb, name: a/b }
      - { segment: a%2Bb, name: a+b }
      - { segment: 100%2525, name: 100%25 }
    steps:
      - request: { method: resources/read, params: { uri: "workspace://greeting/${segment}" } }
        assert:
          json:
            path: $.contents
            equals: [{ uri: "workspace://greeting/${segment}", mimeType: text/plain, text: "Hello, ${name}!" }]
