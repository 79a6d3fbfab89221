# yaml-language-server: $schema=../schemas/registry.schema.json
# Each bundled server on stdio and HTTP, with a handshake and without. See docs/transports.md.
# It needs a token of your choice in WORKSPACE_TOKEN.
version: 1
reference: typescript@2026-07-28
specs: [../specs]
baseline: baseline-transports.yaml

x-stdio: &stdio
  expectedToolCount: 14
  protocol: [2025-11-25, 2026-07-28]

x-http: &http
  <<: *stdio
  url: http://127.0.0.1:${port}/mcp
  env: { WORKSPACE_TOKEN: "${env.WORKSPACE_TOKEN}" }
  headers: { Authorization: "Bearer ${env.WORKSPACE_TOKEN}" }

x-typescript: &typescript
  language: typescript
  cwd: ../implementations/typescript
  build: { command: node, args: [build.mjs, server] }
  command: node

x-python: &python
  language: python
  optional: true
  cwd: ../implementations/python
  build: { command: python3, args: [build.py] }
  command: .venv/bin/python

x-go: &go
  language: go
  optional: true
  cwd: ../implementations/go
  build: { command: go, args: [build, -o, bin/, .] }
  command: bin/workspace-server

x-rust: &rust
  language: rust
  optional: true
  cwd: ../implementations/rust
  build: { command: cargo, args: [build, --locked] }
  command: target/debug/workspace-server

implementations:
  - id: typescript
    <<: [*typescript, *stdio]
    args: [dist/server.mjs, --root, "${sandbox}"]
  - id: typescript-http
    <<: [*typescript, *http]
    args: [dist/server.mjs, --root, "${sandbox}", --http, "${port}"]

  - id: python
    <<: [*python, *stdio]
    args: [-m, workspace_server, --root, "${sandbox}"]
  - id: python-http
    <<: [*python, *http]
    args: [-m, workspace_server, --root, "${sandbox}", --http, "${port}"]

  - id: go
    <<: [*go, *stdio]
    args: [--root, "${sandbox}"]
  - id: go-http
    <<: [*go, *http]
    args: [--root, "${sandbox}", --http, "${port}"]

  - id: rust
    <<: [*rust, *stdio]
    args: [--root, "${sandbox}"]
  - id: rust-http
    <<: [*rust, *http]
    args: [--root, "${sandbox}", --http, "${port}"]
