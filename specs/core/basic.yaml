# yaml-language-server: $schema=../../schemas/spec.schema.json
version: 1
name: Basic tools
isolation: shared
tools:
  - name: echo_text
    category: basic
    description: Returns the text unchanged.
    testCases:
      - name: echoes plain text
        input: { text: hello }
        expect:
          content: [{ type: text, text: hello }]
      - name: keeps the text field of an empty text
        input: { text: "" }
        expect:
          content: [{ type: text, text: "" }]
      - name: keeps white space and line ends
        input: { text: " \ta\r\nb\rc\n\n " }
        expect:
          content: [{ type: text, text: " \ta\r\nb\rc\n\n " }]
      - name: keeps characters of every UTF-8 length
        input: { text: "a é 日本語 😀 \U0010FFFF" }
        expect:
          content: [{ type: text, text: "a é 日本語 😀 \U0010FFFF" }]
      - name: does not normalize Unicode
        input: { text: "\u00E9 e\u0301 \uFB01 \u212B" }
        expect:
          content: [{ type: text, text: "\u00E9 e\u0301 \uFB01 \u212B" }]
      - name: keeps control characters and Unicode line breaks
        input: { text: "\uFEFF\0\e[0m\x7F\x85\u2028\u2029" }
        expect:
          content: [{ type: text, text: "\uFEFF\0\e[0m\x7F\x85\u2028\u2029" }]
      - name: keeps quotes, backslashes and markup
        input: { text: '"a" \n \u0041 <b>&amp;</b> %s {0}' }
        expect:
          content: [{ type: text, text: '"a" \n \u0041 <b>&amp;</b> %s {0}' }]
      - name: does not parse text that looks like JSON
        input: { text: '{"b": 1.0,  "a": [null]}' }
        expect:
          content: [{ type: text, textPattern: '^\{"b": 1\.0,  "a": \[null\]\}$' }]
          json: [{ path: $.structuredContent, exists: false }]

  - name: add_numbers
    category: basic
    description: Adds two numbers.
    testCases:
      - name: adds two integers
        input: { a: 2, b: 3 }
        expect:
          content: [{ type: text, text: "5" }]
      - name: prints a whole sum without a fraction
        input: { a: 30.0, b: -42.0 }
        expect:
          content: [{ type: text, text: "-12" }]
      - name: prints the shortest digits that keep the sum
        input: { a: 0.1, b: 0.2 }
        expect:
          content: [{ type: text, text: "0.30000000000000004" }]
      - name: prints negative zero as zero
        input: { a: -0.0, b: -0.0 }
        expect:
          content: [{ type: text, text: "0" }]
      - name: rounds integers to doubles before adding
        input: { a: 9007199254740993, b: 1 }
        expect:
          content: [{ type: text, text: "9007199254740992" }]
      - name: prints 1e20 in full
        input: { a: 1.0e+20, b: 0 }
        expect:
          content: [{ type: text, text: "100000000000000000000" }]
      - name: prints 1e21 with an exponent
        input: { a: 1.0e+21, b: 0 }
        expect:
          content: [{ type: text, text: "1e+21" }]
      - name: prints 1e-6 in full
        input: { a: 1.0e-6, b: 0 }
        expect:
          content: [{ type: text, text: "0.000001" }]
      - name: prints 1e-7 with an unpadded exponent
        input: { a: 1.0e-7, b: 0 }
        expect:
          content: [{ type: text, text: "1e-7" }]
      - name: refuses an infinite sum
        input: { a: 1.0e+308, b: 1.0e+308 }
        expect:
          success: false
          content: [{ type: text, text: Sum is out of range }]

  - name: count_to
    category: basic
    description: Counts up, reporting progress.
    testCases:
      - name: counts to zero
        input: { n: 0 }
        expect:
          content: [{ type: text, text: Counted to 0 }]
      - name: counts to the upper bound
        input: { n: 100 }
        expect:
          content: [{ type: text, text: Counted to 100 }]
      - name: counts with a delay
        input: { n: 3, delay_ms: 5 }
        expect:
          content: [{ type: text, text: Counted to 3 }]
