# yaml-language-server: $schema=../schemas/registry.schema.json
version: 1
reference: typescript
specs: [../specs]
baseline: baseline.yaml

x-workspace: &workspace
  expectedCategories: [basic, files, edit, search, shell, protocol]
  expectedToolCount: 14

implementations:
  - id: typescript
    name: TypeScript, @modelcontextprotocol/server 2
    language: typescript
    cwd: ../implementations/typescript
    build: { command: node, args: [build.mjs, server] }
    command: node
    args: [dist/server.mjs, --root, "${sandbox}"]
    <<: *workspace

  - id: typescript-v1
    name: TypeScript, @modelcontextprotocol/sdk 1
    language: typescript
    cwd: ../implementations/typescript
    build: { command: node, args: [build.mjs, server-v1] }
    command: node
    args: [dist/server-v1.mjs, --root, "${sandbox}"]
    <<: *workspace

  - id: python
    name: Python, mcp 2
    language: python
    optional: true
    cwd: ../implementations/python
    build: { command: python3, args: [build.py] }
    command: .venv/bin/python
    args: [-m, workspace_server, --root, "${sandbox}"]
    <<: *workspace

  - id: go
    name: Go, go-sdk
    language: go
    optional: true
    cwd: ../implementations/go
    build: { command: go, args: [build, -o, bin/, .] }
    command: bin/workspace-server
    args: [--root, "${sandbox}"]
    <<: *workspace

  - id: rust
    name: Rust, rmcp 3
    language: rust
    optional: true
    cwd: ../implementations/rust
    build: { command: cargo, args: [build, --locked] }
    command: target/debug/workspace-server
    args: [--root, "${sandbox}"]
    <<: *workspace
