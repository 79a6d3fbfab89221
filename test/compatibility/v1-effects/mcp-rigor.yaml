version: 1
reference: old
specs: [specs.yaml, explored.yaml, recorded.yaml]
baseline: baseline.yaml
upstreams:
  api:
    routes:
      - { match: "GET /notes", reply: { json: { notes: [Milk] } } }
      - { match: "POST /notes", reply: { status: 201, json: { id: 2 } } }
      - { match: "PUT /files", reply: { text: stored } }
implementations:
  - id: old
    command: node
    args: [server.mjs]
    env: &env { DATA: "${sandbox}", API_URL: "${upstream.api}", API_TOKEN: made-up-token }
    observe: &observe { log: { command: node, args: [observe.mjs, "${sandbox}"] } }
  - id: port
    command: node
    args: [server.mjs, port]
    env: *env
    observe: *observe
