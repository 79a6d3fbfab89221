version: 1
name: stored
isolation: shared
tools:
  - name: say
    testCases:
      - { name: digits, input: { key: digits, n: 30.0, big: 9007199254740993 } }
      - { name: long text, input: { key: long } }
      - { name: long difference, input: { key: longer } }
      - { name: cut list, input: { key: list }, compare: { unordered: [$.structuredContent.list] } }
      - { name: files, files: { seed.txt: seed }, input: { key: files, dir: "${sandbox}" } }
      - { name: refusal, input: { key: refusal }, expect: { success: false } }
      - { name: wrong, input: { key: wrong }, expect: { content: [{ text: right }] } }
      - { name: "row ${word}", each: [{ word: one }], input: { key: "${word}" } }
  - name: extra
    testCases:
      - { name: is called, input: { key: one } }
tests:
  - name: captures
    steps:
      - request: { method: tools/list }
        capture: { first: "$.tools[0].name" }
      - tool: { name: "${first}", arguments: { key: one } }
