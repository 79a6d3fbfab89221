# yaml-language-server: $schema=../../schemas/spec.schema.json
version: 1
name: Editing
isolation: shared
tools:
  - name: edit_file
    category: edit
    description: Replaces text in a file.
    testCases:
      - name: replaces one match
        files: { a.txt: "one two three\n" }
        input: { path: "${sandbox}/a.txt", old_text: two, new_text: "2" }
        expect:
          content: [{ type: text, text: "Replaced 1 in ${sandbox}/a.txt" }]
          files: { a.txt: "one 2 three\n" }
      - name: replaces every match, but not in what it inserted
        files: { a.txt: a-a-a }
        input: { path: "${sandbox}/a.txt", old_text: a, new_text: aa, replace_all: true }
        expect:
          content: [{ type: text, text: "Replaced 3 in ${sandbox}/a.txt" }]
          files: { a.txt: aa-aa-aa }
      - name: counts matches from the left without overlap
        files: { a.txt: aaa }
        input: { path: "${sandbox}/a.txt", old_text: aa, new_text: b }
        expect:
          content: [{ type: text, text: "Replaced 1 in ${sandbox}/a.txt" }]
          files: { a.txt: ba }
      - name: deletes the whole text
        files: { a.txt: "one\ntwo\n" }
        input: { path: "${sandbox}/a.txt", old_text: "one\ntwo\n", new_text: "" }
        expect:
          content: [{ type: text, text: "Replaced 1 in ${sandbox}/a.txt" }]
          files: { a.txt: { size: 0 } }
      - name: counts a replacement that changes nothing
        files: { a.txt: same }
        input: { path: "${sandbox}/a.txt", old_text: same, new_text: same }
        expect:
          content: [{ type: text, text: "Replaced 1 in ${sandbox}/a.txt" }]
          files: { a.txt: same }
      - name: inserts the new text literally
        files: { a.txt: <x> }
        input: { path: "${sandbox}/a.txt", old_text: x, new_text: '$& $0 $$ $` \1 \g<0> \n' }
        expect:
          content: [{ type: text, text: "Replaced 1 in ${sandbox}/a.txt" }]
          files: { a.txt: '<$& $0 $$ $` \1 \g<0> \n>' }
      - name: does not read the old text as a pattern
        files: { a.txt: "abc a.c" }
        input: { path: "${sandbox}/a.txt", old_text: a.c, new_text: x, replace_all: true }
        expect:
          content: [{ type: text, text: "Replaced 1 in ${sandbox}/a.txt" }]
          files: { a.txt: abc x }
      - name: matches Unicode without normalizing it
        files: { a.txt: "😀 caf\u00E9 cafe\u0301" }
        input: { path: "${sandbox}/a.txt", old_text: "caf\u00E9", new_text: 日本 }
        expect:
          content: [{ type: text, text: "Replaced 1 in ${sandbox}/a.txt" }]
          files: { a.txt: "😀 日本 cafe\u0301" }
      - name: keeps a BOM and mixed line ends
        files: { a.txt: "\uFEFFa\r\nb\nc\r" }
        input: { path: "${sandbox}/a.txt", old_text: b, new_text: B }
        expect:
          content: [{ type: text, text: "Replaced 1 in ${sandbox}/a.txt" }]
          files: { a.txt: { base64: 77u/YQ0KQgpjDQ== } }
      - name: keeps the mode
        files: { run.sh: { text: "exit 1\n", executable: true } }
        input: { path: "${sandbox}/run.sh", old_text: "1", new_text: "0" }
        expect:
          content: [{ type: text, text: "Replaced 1 in ${sandbox}/run.sh" }]
          files: { run.sh: { executable: true } }
      - name: edits through a link
        files: { a.txt: old, link: { symlink: a.txt } }
        input: { path: "${sandbox}/link", old_text: old, new_text: new }
        expect:
          content: [{ type: text, text: "Replaced 1 in ${sandbox}/link" }]
          files: { a.txt: new }
      - name: replaces throughout a large file
        files: { a.txt: { text: "key=old\n", repeat: 20000 } }
        input: { path: "${sandbox}/a.txt", old_text: old, new_text: é, replace_all: true }
        expect:
          content: [{ type: text, text: "Replaced 20000 in ${sandbox}/a.txt" }]
          files: { a.txt: { size: 140000 } }
      - name: refuses several matches and changes nothing
        files: { a.txt: x x X x }
        input: { path: "${sandbox}/a.txt", old_text: x, new_text: z }
        expect:
          success: false
          content: [{ type: text, text: "3 matches in ${sandbox}/a.txt" }]
          files: { a.txt: x x X x }
      - name: does not match LF against CRLF
        files: { a.txt: "a\r\nb" }
        input: { path: "${sandbox}/a.txt", old_text: "a\nb", new_text: x, replace_all: true }
        expect:
          success: false
          content: [{ type: text, text: "No match in ${sandbox}/a.txt" }]
          files: { a.txt: "a\r\nb" }
      - name: refuses an empty old text before it looks at the path
        input: { path: "${sandbox}/none.txt", old_text: "", new_text: x }
        expect:
          success: false
          content: [{ type: text, text: old_text is empty }]
      - name: does not create a missing file
        input: { path: "${sandbox}/none.txt", old_text: a, new_text: b }
        expect:
          success: false
          content: [{ type: text, text: "Not found: ${sandbox}/none.txt" }]
          files: { none.txt: { exists: false } }
      - name: leaves a file that is not UTF-8 alone
        files: { a.txt: { base64: Y2Fm6Q== } } # "café" in Latin-1
        input: { path: "${sandbox}/a.txt", old_text: caf, new_text: x }
        expect:
          success: false
          content: [{ type: text, text: "Not UTF-8: ${sandbox}/a.txt" }]
          files: { a.txt: { base64: Y2Fm6Q== } }
      - name: refuses to climb out of the root
        input: { path: "${sandbox}/../../none.txt", old_text: a, new_text: b }
        expect:
          success: false
          content: [{ type: text, text: "Outside the root: ${sandbox}/../../none.txt" }]
