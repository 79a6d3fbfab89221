# yaml-language-server: $schema=../schemas/registry.schema.json
# mcp-rigor's own session layer and OAuth, as a client of the official suite. See docs/conformance.md.
version: 1
implementations:
  - id: mcp-rigor
    role: client
    language: typescript
    cwd: ../fixtures/conformance
    build: { command: node, args: [build.mjs] }
    command: node
    args: [dist/client.js]
    protocol: [2025-03-26, 2025-11-25, 2026-07-28]
