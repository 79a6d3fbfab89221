# Written by `mcp-rigor explore`. Each case expects only that the servers answer, and agree.
version: 1
tools:
  - name: add
    testCases:
      - name: '{"title":"a"}'
        compare: { maskAt: { "$.content[*].text.id": [ uuid ], "$.structuredContent.id": [ uuid ] } }
        input: {"title":"a"}
        expect: { success: any }
  - name: search
    testCases:
      - name: '{"state":"closed"}'
        input: {"state":"closed"}
        expect: { success: any }
      - name: '{"state":"open"} when the API replies with a list'
        upstream:
          - match: "*"
            reply: { json: [ { id: 1, name: a, title: a } ] }
        input: {"state":"open"}
        expect: { success: any }
