# yaml-language-server: $schema=../../schemas/spec.schema.json
version: 1
name: Authorization
category: protocol
isolation: shared
requires: { transports: [streamable-http] }
x-write: &write { name: write_file, arguments: { path: "${sandbox}/a.txt", content: hi } }
tests:
  - name: refuses ${what}
    each:
      - { what: a request without a token, header: null }
      - { what: a wrong token, header: Bearer wrong }
      - { what: another scheme, header: Basic d3Jvbmc6d3Jvbmc= }
    steps:
      - tool: *write
        headers: { Authorization: "${header}" }
        assert:
          httpStatus: 401
          files: { a.txt: { exists: false } }
      - name: the session is none the worse
        tool: *write
        assert:
          httpStatus: 200
          files: { a.txt: hi }
  - name: refuses the origin ${origin}
    each: [{ origin: "https://example.com" }, { origin: "http://localhost.example.com" }, { origin: "null" }]
    steps:
      - tool: *write
        headers: { Origin: "${origin}" }
        assert:
          httpStatus: 403
          files: { a.txt: { exists: false } }
  - name: accepts a local origin
    steps:
      - tool: *write
        headers: { Origin: "http://localhost:5173" }
        assert:
          httpStatus: 200
          files: { a.txt: hi }
  - name: keeps the token from commands
    steps:
      - tool: { name: bash, arguments: { command: 'printf %s "$${WORKSPACE_TOKEN-unset}"' } }
        assert:
          json: { path: $.structuredContent.stdout, equals: unset }
