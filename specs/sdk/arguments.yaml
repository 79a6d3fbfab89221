# yaml-language-server: $schema=../../schemas/spec.schema.json
version: 1
# An SDK checks arguments before a tool sees them. Each case expects what the input schema says.
name: Arguments
category: protocol
isolation: shared
tests:
  - name: refuses ${what}
    each:
      - { what: a string for a number, tool: add_numbers, arguments: { a: "2", b: 3 } }
      - { what: a boolean for a number, tool: add_numbers, arguments: { a: true, b: 3 } }
      - { what: a number for a string, tool: echo_text, arguments: { text: 5 } }
      - { what: a fraction for an integer, tool: count_to, arguments: { n: 1.5 } }
      - { what: an integer above its maximum, tool: count_to, arguments: { n: 101 } }
      - { what: null for an optional integer, tool: count_to, arguments: { n: 1, delay_ms: null } }
      - { what: a string for a boolean, tool: list_files, arguments: { path: "${sandbox}", recursive: "yes" } }
      - { what: a missing argument, tool: add_numbers, arguments: { a: 2 } }
    steps:
      - tool: { name: "${tool}", arguments: "${arguments}" }
        assert: { status: error }
  - name: takes 2.0 for an integer
    steps:
      - tool: { name: count_to, arguments: { n: 2.0 } }
        assert:
          content: [{ text: Counted to 2 }]
  - name: rounds an integer above 2^53 to a double
    steps:
      - tool: { name: add_numbers, arguments: { a: 9007199254740993, b: 0 } }
        assert:
          content: [{ text: "9007199254740992" }]
  - name: rounds an integer above 2^64 to a double
    steps:
      - tool: { name: add_numbers, arguments: { a: 18446744073709551617, b: 0 } }
        assert:
          content: [{ text: "18446744073709552000" }]
  - name: gets an argument that it does not know
    steps:
      - tool: { name: echo_text, arguments: { text: hi, loud: true } }
        assert: { status: any }
  - name: refuses a call without arguments where one is required
    steps:
      - request: { method: tools/call, params: { name: echo_text } }
        assert: { status: error }
  - name: runs a call without arguments where none is required
    steps:
      - request: { method: tools/call, params: { name: ask_name } }
        assert:
          error: { message: The client cannot ask the user }
  - name: refuses a prompt without its required argument
    steps:
      - request: { method: prompts/get, params: { name: review_file, arguments: {} } }
        assert: { status: error }
