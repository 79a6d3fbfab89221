# yaml-language-server: $schema=../../schemas/spec.schema.json
version: 1
name: Shell
isolation: shared
tools:
  - name: bash
    category: shell
    description: Runs a command with bash.
    testCases:
      - name: keeps stdout and stderr apart
        input: { command: "echo out; echo err >&2", cwd: "${sandbox}" }
        expect:
          json: [{ path: $.structuredContent, equals: { exit_code: 0, stdout: "out\n", stderr: "err\n" } }]
      - name: runs an empty command
        input: { command: "", cwd: "${sandbox}" }
        expect:
          json: [{ path: $.structuredContent, equals: { exit_code: 0, stdout: "", stderr: "" } }]
      - name: counts a failing command as a success
        input: { command: "echo partial; exit 255", cwd: "${sandbox}" }
        expect:
          json: [{ path: $.structuredContent, equals: { exit_code: 255, stdout: "partial\n", stderr: "" } }]
      - name: gives 127 for an unknown command
        input: { command: "./none 2>/dev/null", cwd: "${sandbox}" }
        expect:
          json: [{ path: $.structuredContent, equals: { exit_code: 127, stdout: "", stderr: "" } }]
      - name: gives 128 plus the number of a signal
        input: { command: "kill -KILL $$", cwd: "${sandbox}" }
        expect:
          json: [{ path: $.structuredContent, equals: { exit_code: 137, stdout: "", stderr: "" } }]
      - name: runs bash, not sh
        input: { command: 'words=({a..c}); [[ -n $BASH_VERSION ]] && echo "$${words[2]}"', cwd: "${sandbox}" }
        expect:
          json: [{ path: $.structuredContent, equals: { exit_code: 0, stdout: "c\n", stderr: "" } }]
      - name: runs in the given folder
        files: { "my work/in.txt": "b\na\n" }
        input: { command: "sort in.txt > out.txt", cwd: "${sandbox}/my work" }
        expect:
          json: [{ path: $.structuredContent, equals: { exit_code: 0, stdout: "", stderr: "" } }]
          files: { "my work/out.txt": "a\nb\n" }
      - name: gives the command no input
        input: { command: "cat; echo done", cwd: "${sandbox}" }
        expect:
          json: [{ path: $.structuredContent, equals: { exit_code: 0, stdout: "done\n", stderr: "" } }]
      - name: gives the command its own process group
        input: { command: "kill -0 -- -$$ && echo leader", cwd: "${sandbox}" }
        expect:
          json: [{ path: $.structuredContent, equals: { exit_code: 0, stdout: "leader\n", stderr: "" } }]
      - name: hides the server's token
        input: { command: 'echo "[$${WORKSPACE_TOKEN+set}]"', cwd: "${sandbox}" }
        expect:
          json: [{ path: $.structuredContent, equals: { exit_code: 0, stdout: "[]\n", stderr: "" } }]
      - name: does not translate the output
        input: { command: 'printf ''\357\273\277 é😀\r\n\0\r ''', cwd: "${sandbox}" }
        expect:
          json: [{ path: $.structuredContent, equals: { exit_code: 0, stdout: "\uFEFF é😀\r\n\0\r ", stderr: "" } }]
      - name: joins a character written in two parts
        input: { command: 'printf ''\346\227''; sleep 0.05; printf ''\245''', cwd: "${sandbox}" }
        expect:
          json: [{ path: $.structuredContent, equals: { exit_code: 0, stdout: 日, stderr: "" } }]
      - name: drains both streams when each overfills a pipe
        input: { command: "printf %070000d 1 >&2; printf %070000d 2", cwd: "${sandbox}" }
        expect:
          json:
            - { path: $.structuredContent.exit_code, equals: 0 }
            - { path: $.structuredContent.stderr, matches: "^0{69999}1$" }
            - { path: $.structuredContent.stdout, matches: "^0{69999}2$" }
      - name: stops a command and its children at the deadline
        input: { command: "echo started; sleep 60 & wait", cwd: "${sandbox}", timeout_ms: 100 }
        expect:
          success: false
          content: [{ type: text, text: Timed out after 100 ms }]
      - name: refuses stdout that is not UTF-8
        input: { command: 'printf ''\377''', cwd: "${sandbox}" }
        expect:
          success: false
          content: [{ type: text, text: Output is not UTF-8 }]
      - name: refuses stderr that ends inside a character
        input: { command: 'printf ''ok\346\227'' >&2', cwd: "${sandbox}" }
        expect:
          success: false
          content: [{ type: text, text: Output is not UTF-8 }]
      - name: runs no part of a command that holds NUL
        input: { command: "touch ran\0; true", cwd: "${sandbox}" }
        expect:
          success: false
          content: [{ type: text, text: Invalid command }]
          files: { ran: { exists: false } }
      - name: refuses a missing folder
        input: { command: "true", cwd: "${sandbox}/none" }
        expect:
          success: false
          content: [{ type: text, text: "Not found: ${sandbox}/none" }]
      - name: refuses a file as the folder
        files: { a.txt: x }
        input: { command: "true", cwd: "${sandbox}/a.txt" }
        expect:
          success: false
          content: [{ type: text, text: "Not a directory: ${sandbox}/a.txt" }]
      - name: refuses a folder outside the root
        input: { command: "true", cwd: "${sandbox}/../.." }
        expect:
          success: false
          content: [{ type: text, text: "Outside the root: ${sandbox}/../.." }]
