# yaml-language-server: $schema=../../schemas/spec.schema.json
version: 1
name: Searching
isolation: shared
tools:
  - name: grep
    category: search
    description: Finds the lines that contain a fixed string.
    testCases:
      - name: reports each matching line once, under the file's base name
        files: { sub/a.txt: "  hit hit \n\nHIT\nlast hit" }
        input: { pattern: hit, path: "${sandbox}/sub/a.txt" }
        expect:
          json:
            - path: $.structuredContent
              equals:
                matches:
                  - { path: a.txt, line: 1, text: "  hit hit " }
                  - { path: a.txt, line: 4, text: last hit }
                truncated: false
      - name: gives an empty list when nothing matches
        files: { a.txt: "miss\n", empty.txt: "" }
        input: { pattern: hit, path: "${sandbox}" }
        expect:
          json: [{ path: $.structuredContent, equals: { matches: [], truncated: false } }]
      - name: searches a tree in code point order, hidden files too
        files: { a/z: hit, a.txt: hit, B: hit, .hidden/c: hit, "😀": hit, "\uFF5E": hit }
        input: { pattern: hit, path: "${sandbox}" }
        expect:
          json: [{ path: "$.structuredContent.matches[*].path", equals: [.hidden/c, B, a.txt, a/z, "\uFF5E", "😀"] }]
      - name: does not read the pattern as a regular expression
        files: { a.txt: "abc(\na.*(\n" }
        input: { pattern: "a.*(", path: "${sandbox}" }
        expect:
          json: [{ path: $.structuredContent.matches, equals: [{ path: a.txt, line: 2, text: "a.*(" }] }]
      - name: ignores case and reports the line as written
        files: { a.txt: "HELLO\nhello\nhelp\n" }
        input: { pattern: heLLo, path: "${sandbox}", ignore_case: true }
        expect:
          json: [{ path: "$.structuredContent.matches[*].text", equals: [HELLO, hello] }]
      - name: folds A to Z only
        files: { a.txt: "ÉK\néK\né\u212A\n" } # U+212A, the Kelvin sign, has k as its lower case
        input: { pattern: ék, path: "${sandbox}", ignore_case: true }
        expect:
          json: [{ path: $.structuredContent.matches, equals: [{ path: a.txt, line: 2, text: éK }] }]
      - name: strips one line end and keeps a BOM
        files: { a.txt: "\uFEFFhit\r\nhit\r\r\nhit\r" }
        input: { pattern: hit, path: "${sandbox}" }
        expect:
          json: [{ path: "$.structuredContent.matches[*].text", equals: ["\uFEFFhit", "hit\r", "hit\r"] }]
      - name: ends a line at a line feed only
        files: { a.txt: "a\rb\fc\u2028d\0hit\n" }
        input: { pattern: hit, path: "${sandbox}" }
        expect:
          json: [{ path: $.structuredContent.matches, equals: [{ path: a.txt, line: 1, text: "a\rb\fc\u2028d\0hit" }] }]
      - name: does not match the line end
        files: { a.txt: "hit\r\n" }
        input: { pattern: "hit\r", path: "${sandbox}" }
        expect:
          json: [{ path: $.structuredContent, equals: { matches: [], truncated: false } }]
      - name: searches a line of more than 64 KiB
        files: { a.txt: { text: abcdefgh, repeat: 9000 } }
        input: { pattern: ha, path: "${sandbox}" }
        expect:
          json: [{ path: "$.structuredContent.matches[0].text", length: 72000 }]
      - name: is not truncated at exactly the limit
        files: { a.txt: "hit\nhit\nmiss\n", b.txt: "miss\n" }
        input: { pattern: hit, path: "${sandbox}", max_results: 2 }
        expect:
          json:
            - { path: "$.structuredContent.matches[*].line", equals: [1, 2] }
            - { path: $.structuredContent.truncated, equals: false }
      - name: is truncated by a match in a later file
        files: { a.txt: "hit\n", b.txt: "hit\n" }
        input: { pattern: hit, path: "${sandbox}", max_results: 1 }
        expect:
          json:
            - path: $.structuredContent
              equals: { matches: [{ path: a.txt, line: 1, text: hit }], truncated: true }
      - name: stops at 100 matches by default
        files: { a.txt: { text: "hit\n", repeat: 101 } }
        input: { pattern: hit, path: "${sandbox}" }
        expect:
          json:
            - { path: $.structuredContent.matches, length: 100 }
            - { path: "$.structuredContent.matches[99].line", equals: 100 }
            - { path: $.structuredContent.truncated, equals: true }
      - name: passes over links in a folder
        files: { sub/a.txt: hit, to-file: { symlink: sub/a.txt }, to-folder: { symlink: sub }, gone: { symlink: none } }
        input: { pattern: hit, path: "${sandbox}" }
        expect:
          json: [{ path: $.structuredContent.matches, equals: [{ path: sub/a.txt, line: 1, text: hit }] }]
      - name: passes over files that are too large or not UTF-8
        files:
          big.txt: { text: "hit \n", repeat: 838861 }
          latin1.txt: { base64: aGl0Cuk= } # "hit", then "é" in Latin-1
          ok.txt: hit
        input: { pattern: hit, path: "${sandbox}" }
        expect:
          json:
            - path: $.structuredContent
              equals: { matches: [{ path: ok.txt, line: 1, text: hit }], truncated: false }
      - name: refuses a named file that is not UTF-8
        files: { a.txt: { base64: aGl0Cuk= } }
        input: { pattern: hit, path: "${sandbox}/a.txt" }
        expect:
          success: false
          content: [{ type: text, text: "Not UTF-8: ${sandbox}/a.txt" }]
      - name: refuses an empty pattern before it looks at the path
        input: { pattern: "", path: "${sandbox}/none" }
        expect:
          success: false
          content: [{ type: text, text: pattern is empty }]
      - name: refuses a missing path
        input: { pattern: hit, path: "${sandbox}/none" }
        expect:
          success: false
          content: [{ type: text, text: "Not found: ${sandbox}/none" }]
      - name: refuses to climb out of the root
        input: { pattern: hit, path: "${sandbox}/../../none" }
        expect:
          success: false
          content: [{ type: text, text: "Outside the root: ${sandbox}/../../none" }]
