# yaml-language-server: $schema=../../schemas/spec.schema.json
version: 1
name: Progress
category: protocol
isolation: shared
tests:
  - name: reports each step before the result
    steps:
      - tool: { name: count_to, arguments: { n: 3, delay_ms: 20 } }
        assert:
          content: [{ text: Counted to 3 }]
          progress:
            - { path: "$[*].progress", equals: [1, 2, 3] }
            - { path: "$[*].total", equals: [3, 3, 3] }
  - name: loses nothing of a burst
    steps:
      - tool: { name: count_to, arguments: { n: 100 } }
        assert:
          progress: [{ length: 100 }, { path: "$[-1].progress", equals: 100 }]
  - name: reports nothing where there is nothing to do
    steps:
      - tool: { name: count_to, arguments: { n: 0 } }
        assert:
          content: [{ text: Counted to 0 }]
          progress: { equals: [] }
  - name: sends back the token ${token}
    each: [{ token: job-1 }, { token: 7 }, { token: 0 }]
    steps:
      - request:
          method: tools/call
          params: { name: count_to, arguments: { n: 1 }, _meta: { progressToken: "${token}" } }
        assert:
          progress: { path: "$[*].progressToken", equals: ["${token}"] }
