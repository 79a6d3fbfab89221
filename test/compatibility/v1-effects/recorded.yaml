# Written by `mcp-rigor record`. It holds real data: read it before you commit or share it.
# Each step expects only success or an error, as it was recorded, and that the servers agree.
version: 1
tests:
  - name: recording
    steps:
      - tool: { name: add, arguments: {"title":"Eggs","body":"six"} }
        upstream:
          - upstream: api
            match: POST /notes
            reply: { json: { id: 7 } }
        capture: { id: { path: "$.structuredContent.id", opaque: true } }
      - tool: { name: read, arguments: {"id":"${id}"} }
      - tool: { name: search, arguments: {"state":"open"} }
        upstream:
          - upstream: api
            match: GET /notes
            reply: { json: { notes: [ Eggs ] } }
