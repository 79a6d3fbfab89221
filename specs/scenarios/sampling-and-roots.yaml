# yaml-language-server: $schema=../../schemas/spec.schema.json
version: 1
name: Sampling and roots
category: protocol
isolation: shared
tools:
  - name: ask_model
    description: Asks the client's model.
    testCases:
      - name: quotes the model
        input: { prompt: Wie spät? }
        respond:
          sampling: { role: assistant, model: any, content: { type: text, text: Früh. } }
        expect:
          content: [{ type: text, text: "The model says: Früh." }]
          asked:
            - { path: "$[*].method", equals: [sampling/createMessage] }
            - { path: "$[0].params.messages", equals: [{ role: user, content: { type: text, text: Wie spät? } }] }
            - { path: "$[0].params.maxTokens", equals: 100 }
      - name: refuses an image
        input: { prompt: Draw. }
        respond:
          sampling: { role: assistant, model: any, content: { type: image, data: AAAA, mimeType: image/png } }
        expect:
          error: { message: The model gave no text }
      - name: refuses a client without a model
        input: { prompt: Hello. }
        expect:
          error: { message: The client has no model }
          asked: { equals: [] }
  - name: list_roots
    description: Lists the client's roots.
    testCases:
      - name: keeps their order
        respond:
          roots: { roots: [{ uri: "file:///b", name: B }, { uri: "file:///a%20b" }] }
        expect:
          content: [{ type: text, text: "file:///b\nfile:///a%20b" }]
          asked: { path: "$[*].method", equals: [roots/list] }
      - name: says that there are none
        respond:
          roots: { roots: [] }
        expect:
          content: [{ type: text, text: No roots }]
      - name: refuses a client without roots
        expect:
          error: { message: The client has no roots }
          asked: { equals: [] }
