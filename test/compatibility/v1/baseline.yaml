# Known failures and accepted differences. Give each a reason: --update-baseline keeps it.

version: 1
entries:
  - implementation: port
    case: say/digits
    step: 1
    path: $.structuredContent.id
    kind: value
    value: "9007199254740992"
    others: "9007199254740993"
  - implementation: port
    case: say/files
    path: files["out.txt"]
    kind: value
    value: '"a\r\n"'
    others: '"a\n"'
  - implementation: port
    case: say/long difference
    step: 1
    path: $.content[0].text
    kind: value
    value: '"xxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxx… #9b7d4839f91f1a49'
    others: '"xxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxx… #8b454daf10416205'
  - implementation: port
    case: say/refusal
    step: 1
    path: $
    kind: outcome
    value: error -32602
    others: isError
  - implementation: port
    case: say/wrong
    failure: expectation
    value: $.content[0].text
  - implementation: port
    case: say/wrong
    step: 1
    path: $.content[0].text
    kind: value
    value: '"wrong"'
    others: '"right"'
  - implementation: port
    case: stored/captures
    step: 1
    path: $.tools[?(@.name == "extra")]
    kind: presence
    value: (absent)
    others: present
  - implementation: port
    case: stored/captures
    step: 1
    path: $.tools[?(@.name == "say")].inputSchema.properties.n
    kind: type
    value: number
    others: integer
  - implementation: port
    tool: extra
    failure: missing-tool
  - implementation: port
    surface: tool/say
    path: $.inputSchema.properties.n
    kind: type
    value: number
    others: integer
