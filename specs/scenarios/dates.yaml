# yaml-language-server: $schema=../../schemas/spec.schema.json
version: 1
# enable_dates changes the server for good, so no case here shares one.
name: Dates
category: protocol
tests:
  - name: announces the new tool and the changed resource
    steps:
      - subscribe: { listChanged: [tools], resources: ["workspace://about"] }
      - tool: { name: enable_dates }
      - wait: { method: notifications/tools/list_changed }
      - wait: { method: notifications/resources/updated, params: { uri: "workspace://about" } }
      - request: { method: resources/read, params: { uri: "workspace://about" } }
        assert:
          json: { path: "$.contents[0].text", equals: "A small workspace server, with dates." }
      - tool: { name: weekday, arguments: { date: "2024-02-29" } }
        assert:
          content: [{ type: text, text: Thursday }]
  - name: logs at the level that is asked for
    steps:
      - tool: { name: enable_dates }
        logLevel: error
        assert:
          logs: { equals: [] }
      - tool: { name: enable_dates }
        logLevel: info
      - wait: { method: notifications/message, params: { level: info, data: Dates are enabled } }
  - name: keeps the day west of UTC
    env: { TZ: America/Bogota }
    steps:
      - tool: { name: enable_dates }
      - tool: { name: weekday, arguments: { date: "0001-01-01" } }
        assert:
          content: [{ text: Monday }]
      - tool: { name: weekday, arguments: { date: "2023-02-29" } }
        assert:
          error: { message: "Not a date: 2023-02-29" }
      - tool: { name: weekday, arguments: { date: "2024-2-9" } }
        assert:
          error: { message: "Not a date: 2024-2-9" }
  - name: answers a client that takes tasks, with a task or without
    clientCapabilities: { extensions: { io.modelcontextprotocol/tasks: {} } }
    steps:
      - tool: { name: enable_dates }
      - tool: { name: weekday, arguments: { date: "2024-02-29" } }
        assert:
          content: [{ type: text, text: Thursday }]
      - tool: { name: weekday, arguments: { date: soon } }
        assert:
          error: { message: "Not a date: soon" }
  - name: gives a task's handle under the extension
    requires: { capabilities: [extensions.io.modelcontextprotocol/tasks], protocolVersions: ["2026-07-28"] }
    clientCapabilities: { extensions: { io.modelcontextprotocol/tasks: {} } }
    steps:
      - tool: { name: enable_dates }
      - tool: { name: weekday, arguments: { date: "2024-02-29" } }
        capture: { id: { path: $.taskId, opaque: true } }
        compare: { ignore: [$.createdAt, $.lastUpdatedAt] }
        assert:
          json: { path: $.status, equals: working }
  - name: runs as a task of 2025-11-25
    requires: { capabilities: [tasks] }
    steps:
      - tool: { name: enable_dates }
      - request: { method: tools/call, params: { name: weekday, arguments: { date: "2024-02-29" }, task: {} } }
        assert:
          json: { path: "$.content[0].text", equals: Thursday }
