version: 1
name: stored
tests:
  - name: equal rows
    steps:
      - tool: { name: add, arguments: { title: Milk, body: '{"litres": 2}' } }
        capture: { id: { path: $.structuredContent.id, opaque: true } }
        assert: { sent: { path: "$[0].body.title", equals: Milk } }
  - name: null against empty
    steps:
      - tool: { name: add, arguments: { title: Milk } }
        capture: { id: { path: $.structuredContent.id, opaque: true } }
  - name: bodies and files
    steps:
      - tool: { name: upload, arguments: { as: multipart } }
      - tool: { name: upload, arguments: { as: form } }
      - tool: { name: upload, arguments: { as: bytes } }
      - tool: { name: upload, arguments: { as: text } }
tools:
  - name: search
    testCases:
      - name: a reply of its own
        upstream: [{ match: GET /notes, replies: [{ json: { notes: [] } }] }]
        input: { state: open }
