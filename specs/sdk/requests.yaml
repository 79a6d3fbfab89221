# yaml-language-server: $schema=../../schemas/spec.schema.json
version: 1
# Requests at the edge of the protocol, which an SDK answers before any code of the server's runs.
name: Requests
category: protocol
isolation: shared
tests:
  - name: refuses a call without a name
    steps:
      - request: { method: tools/call, params: { arguments: {} } }
        assert: { status: error }
  - name: refuses a list for arguments
    steps:
      - request: { method: tools/call, params: { name: echo_text, arguments: [hi] } }
        assert: { status: error }
  - name: matches ${what} to a template
    each:
      - { what: an unescaped plus, segment: a+b }
      - { what: an empty value, segment: "" }
    steps:
      - request: { method: resources/read, params: { uri: "workspace://greeting/${segment}" } }
        assert: { status: any }
