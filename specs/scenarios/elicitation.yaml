# yaml-language-server: $schema=../../schemas/spec.schema.json
version: 1
name: Elicitation
category: protocol
isolation: shared
x-question: &question
  - { path: "$[*].method", equals: [elicitation/create] }
  - { path: "$[0].params.message", equals: What is your name? }
  - path: $[0].params.requestedSchema
    equals: { type: object, properties: { name: { type: string } }, required: [name] }
tools:
  - name: ask_name
    description: Asks the user for a name and greets them.
    testCases:
      - name: greets a user who accepts
        respond:
          elicitation: { action: accept, content: { name: Zoë } }
        expect:
          content: [{ type: text, text: "Hello, Zoë!" }]
          asked: *question
      - name: has no name after ${action}
        each: [{ action: decline }, { action: cancel }]
        respond:
          elicitation: { action: "${action}" }
        expect:
          content: [{ type: text, text: No name given }]
          asked: *question
      - name: asks before it answers
        clientCapabilities: { elicitation: {} }
        expect: { status: input_required, asked: *question }
      - name: refuses a client that cannot ask
        expect:
          error: { message: The client cannot ask the user }
          asked: { equals: [] }
tests:
  - name: asks again on each call
    steps:
      - tool: { name: ask_name }
        respond:
          elicitation: { action: accept, content: { name: Ada } }
        assert:
          content: [{ text: "Hello, Ada!" }]
      - tool: { name: ask_name }
        respond:
          elicitation: { action: decline }
        assert:
          content: [{ text: No name given }]
          asked: *question
