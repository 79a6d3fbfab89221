# yaml-language-server: $schema=../../schemas/spec.schema.json
version: 1
name: Workflow
category: protocol
isolation: shared
setup:
  - tool:
      name: write_file
      arguments: { path: "${sandbox}/notes/todo.txt", content: "buy milk\nTODO call home\n" }
teardown:
  - tool: { name: bash, arguments: { command: rm -r notes, cwd: "${sandbox}" } }
    assert:
      json: { path: $.structuredContent.exit_code, equals: 0 }
      files: { notes: { exists: false } }
tests:
  - name: finds a line, edits it and reads it back
    steps:
      - tool: { name: grep, arguments: { pattern: TODO, path: "${sandbox}" } }
        capture:
          file: $.structuredContent.matches[0].path
          line: $.structuredContent.matches[0].text
      - tool: { name: edit_file, arguments: { path: "${sandbox}/${file}", old_text: "${line}", new_text: done } }
        assert:
          files: { notes/todo.txt: "buy milk\ndone\n" }
      - tool: { name: read_file, arguments: { path: "${sandbox}/${file}", offset: 1 } }
        assert:
          content: [{ text: "done\n" }]
  - name: passes a captured number on as a number
    steps:
      - tool: { name: list_files, arguments: { path: "${sandbox}/notes" } }
        capture: { size: "$.structuredContent.entries[0].size" }
      - tool: { name: add_numbers, arguments: { a: "${size}", b: 1 } }
        assert:
          content: [{ text: "25" }]
  - name: leaves a file alone when an edit is refused
    steps:
      - tool: { name: edit_file, arguments: { path: "${sandbox}/notes/todo.txt", old_text: l, new_text: L } }
        assert:
          error: { matches: ^3 matches in }
          files: { notes/todo.txt: "buy milk\nTODO call home\n" }
  - name: follows a name that differs on every run
    steps:
      - tool: { name: bash, arguments: { command: "printf %s $(mktemp notes/XXXXXXXXXX)", cwd: "${sandbox}" } }
        capture:
          made: { path: $.structuredContent.stdout, opaque: true }
      - tool: { name: write_file, arguments: { path: "${sandbox}/${made}", content: hi } }
        assert:
          content: [{ text: "Wrote 2 bytes to ${sandbox}/${made}" }]
  - name: reports a link by its own name
    files: { link: { symlink: notes/todo.txt } }
    steps:
      - tool: { name: grep, arguments: { pattern: milk, path: "${sandbox}/link" } }
        assert:
          json: { path: $.structuredContent.matches, equals: [{ path: link, line: 1, text: buy milk }] }
  - name: lets a command open its output by name
    steps:
      - tool: { name: bash, arguments: { command: "echo out >/dev/stdout; echo err >/dev/stderr" } }
        assert:
          json: { path: $.structuredContent, equals: { exit_code: 0, stdout: "out\n", stderr: "err\n" } }
  - name: leaves the same files behind
    description: What is left outside notes/ outlives the teardown, and is compared.
    steps:
      - tool: { name: bash, arguments: { command: "cp notes/todo.txt run && chmod +x run && ln -s run link", cwd: "${sandbox}" } }
      - tool: { name: write_file, arguments: { path: "${sandbox}/link", content: "#!/bin/sh\r\n" } }
        assert:
          files:
            run: { text: "#!/bin/sh\r\n", executable: true }
