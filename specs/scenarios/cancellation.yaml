# yaml-language-server: $schema=../../schemas/spec.schema.json
version: 1
name: Cancellation
category: protocol
tests:
  - name: goes on serving after a call is cancelled
    steps:
      - tool: { name: count_to, arguments: { n: 100, delay_ms: 200 } }
        cancel: { afterProgress: 1 }
        assert:
          progress: { path: "$[*].progress", equals: [1] }
      - tool: { name: echo_text, arguments: { text: still here } }
        assert:
          content: [{ text: still here }]
  - name: ignores the cancellation of an unknown request
    requires: { transports: [stdio] }
    steps:
      - notify: { method: notifications/cancelled, params: { requestId: never-sent } }
      - tool: { name: echo_text, arguments: { text: still here } }
        assert:
          content: [{ text: still here }]
