# yaml-language-server: $schema=../../schemas/spec.schema.json
version: 1
name: File tools
isolation: shared
tools:
  - name: read_file
    category: files
    description: Reads a UTF-8 file, or some of its lines.
    testCases:
      - name: reads a file
        files: { notes/a.txt: "one\ntwo\n" }
        input: { path: "${sandbox}/notes/a.txt" }
        expect:
          content: [{ type: text, text: "one\ntwo\n" }]
      - name: reads an empty file
        files: { a.txt: "" }
        input: { path: "${sandbox}/a.txt" }
        expect:
          content: [{ type: text, text: "" }]
      - name: reads Unicode from a Unicode name
        files: { "日本 😀.txt": "é e\u0301 😀\0\uFFFD" }
        input: { path: "${sandbox}/日本 😀.txt" }
        expect:
          content: [{ type: text, text: "é e\u0301 😀\0\uFFFD" }]
      - name: keeps a BOM and CRLF
        files: { a.txt: "\uFEFFone\r\ntwo\r\n" }
        input: { path: "${sandbox}/a.txt" }
        expect:
          content: [{ type: text, text: "\uFEFFone\r\ntwo\r\n" }]
      - name: reads a range of lines
        files: { a.txt: "one\n\nthree\r\nfour\n" }
        input: { path: "${sandbox}/a.txt", offset: 1, limit: 2 }
        expect:
          content: [{ type: text, text: "\nthree\r\n" }]
      - name: adds no end to the last line
        files: { a.txt: "one\ntwo" }
        input: { path: "${sandbox}/a.txt", offset: 1, limit: 5 }
        expect:
          content: [{ type: text, text: two }]
      - name: reads nothing past the end
        files: { a.txt: "one\n" }
        input: { path: "${sandbox}/a.txt", offset: 1000000 }
        expect:
          content: [{ type: text, text: "" }]
      - name: ends a line at a line feed only
        files: { a.txt: "a\rb\vc\fd\x85e\u2028f\nnext\n" }
        input: { path: "${sandbox}/a.txt", limit: 1 }
        expect:
          content: [{ type: text, text: "a\rb\vc\fd\x85e\u2028f\n" }]
      - name: reads more than a pipe holds
        files: { a.txt: { text: "日", repeat: 50000 } }
        input: { path: "${sandbox}/a.txt" }
        expect:
          content: [{ type: text, textPattern: "^日{50000}$" }]
      - name: reads the last line of exactly 4 MiB
        files: { a.txt: { text: "0123456789abcde\n", repeat: 262144 } }
        input: { path: "${sandbox}/a.txt", offset: 262143 }
        expect:
          content: [{ type: text, text: "0123456789abcde\n" }]
      - name: refuses one byte more than 4 MiB
        files: { a.txt: { text: "abcd\n", repeat: 838861 } }
        input: { path: "${sandbox}/a.txt", limit: 1 }
        expect:
          success: false
          content: [{ type: text, text: "Too large: ${sandbox}/a.txt" }]
      - name: refuses bad UTF-8 after the lines asked for
        files: { a.txt: { base64: b2sKY2Fm6Qo= } } # "ok", then "café" in Latin-1
        input: { path: "${sandbox}/a.txt", limit: 1 }
        expect:
          success: false
          content: [{ type: text, text: "Not UTF-8: ${sandbox}/a.txt" }]
      - name: refuses an encoded surrogate
        files: { a.txt: { base64: 7aCA } } # ED A0 80
        input: { path: "${sandbox}/a.txt" }
        expect:
          success: false
          content: [{ type: text, text: "Not UTF-8: ${sandbox}/a.txt" }]
      - name: names a missing file as it was given
        input: { path: "${sandbox}/./sub/../none.txt" }
        expect:
          success: false
          content: [{ type: text, text: "Not found: ${sandbox}/./sub/../none.txt" }]
      - name: finds nothing under a file
        files: { a.txt: x }
        input: { path: "${sandbox}/a.txt/b.txt" }
        expect:
          success: false
          content: [{ type: text, text: "Not found: ${sandbox}/a.txt/b.txt" }]
      - name: refuses a folder
        files: { sub: { directory: true } }
        input: { path: "${sandbox}/sub" }
        expect:
          success: false
          content: [{ type: text, text: "Not a file: ${sandbox}/sub" }]
      - name: refuses NUL in a path
        files: { a.txt: x }
        input: { path: "${sandbox}/a.txt\0.png" }
        expect:
          success: false
          content: [{ type: text, text: "Invalid path: ${sandbox}/a.txt\0.png" }]
      - name: resolves dots before links
        files: { a.txt: top, deep/a.txt: below, deep/er: { directory: true }, link: { symlink: deep/er } }
        input: { path: "${sandbox}/link/../a.txt" }
        expect:
          content: [{ type: text, text: top }]
      - name: follows a link inside the root
        files: { sub/a.txt: target, link: { symlink: sub/a.txt } }
        input: { path: "${sandbox}/link" }
        expect:
          content: [{ type: text, text: target }]
      - name: refuses to climb out of the root
        input: { path: "${sandbox}/../../none.txt" }
        expect:
          success: false
          content: [{ type: text, text: "Outside the root: ${sandbox}/../../none.txt" }]
      - name: refuses a relative path out of the root
        input: { path: ../none.txt }
        expect:
          success: false
          content: [{ type: text, text: "Outside the root: ../none.txt" }]
      - name: counts a dangling link as outside
        files: { link: { symlink: none.txt } }
        input: { path: "${sandbox}/link" }
        expect:
          success: false
          content: [{ type: text, text: "Outside the root: ${sandbox}/link" }]

  - name: write_file
    category: files
    description: Writes a UTF-8 file, creating its folders.
    testCases:
      - name: creates a file and its folders
        input: { path: "${sandbox}/a/b/c.txt", content: "hello\n" }
        expect:
          content: [{ type: text, text: "Wrote 6 bytes to ${sandbox}/a/b/c.txt" }]
          files: { a/b/c.txt: "hello\n" }
      - name: writes an empty file
        input: { path: "${sandbox}/a.txt", content: "" }
        expect:
          content: [{ type: text, text: "Wrote 0 bytes to ${sandbox}/a.txt" }]
          files: { a.txt: { size: 0 } }
      - name: counts bytes, not characters
        input: { path: "${sandbox}/日本.txt", content: "é日😀" }
        expect:
          content: [{ type: text, text: "Wrote 9 bytes to ${sandbox}/日本.txt" }]
          files: { 日本.txt: "é日😀" }
      - name: keeps a BOM, line ends and NUL
        input: { path: "${sandbox}/a.txt", content: "\uFEFFa\r\nb\n\0" }
        expect:
          content: [{ type: text, text: "Wrote 9 bytes to ${sandbox}/a.txt" }]
          files: { a.txt: { base64: 77u/YQ0KYgoA } }
      - name: replaces a longer file
        files: { a.txt: a much longer text }
        input: { path: "${sandbox}/a.txt", content: short }
        expect:
          content: [{ type: text, text: "Wrote 5 bytes to ${sandbox}/a.txt" }]
          files: { a.txt: short }
      - name: keeps the mode
        files: { run.sh: { text: old, executable: true } }
        input: { path: "${sandbox}/run.sh", content: "exit 0\n" }
        expect:
          content: [{ type: text, text: "Wrote 7 bytes to ${sandbox}/run.sh" }]
          files: { run.sh: { executable: true } }
      - name: writes through a link
        files: { a.txt: old, link: { symlink: a.txt } }
        input: { path: "${sandbox}/link", content: new }
        expect:
          content: [{ type: text, text: "Wrote 3 bytes to ${sandbox}/link" }]
          files: { a.txt: new }
      - name: creates no folder that dots cancel
        input: { path: "${sandbox}/ghost/../a.txt", content: ab }
        expect:
          content: [{ type: text, text: "Wrote 2 bytes to ${sandbox}/ghost/../a.txt" }]
          files: { a.txt: ab, ghost: { exists: false } }
      - name: refuses a folder
        files: { sub/a.txt: kept }
        input: { path: "${sandbox}/sub", content: x }
        expect:
          success: false
          content: [{ type: text, text: "Not a file: ${sandbox}/sub" }]
          files: { sub/a.txt: kept }
      - name: refuses a parent that is a file
        files: { a.txt: kept }
        input: { path: "${sandbox}/a.txt/b.txt", content: x }
        expect:
          success: false
          content: [{ type: text, text: "Not a directory: ${sandbox}/a.txt/b.txt" }]
          files: { a.txt: kept }
      - name: refuses a grandparent that is a file
        files: { a.txt: kept }
        input: { path: "${sandbox}/a.txt/b/c.txt", content: x }
        expect:
          success: false
          content: [{ type: text, text: "Not a directory: ${sandbox}/a.txt/b/c.txt" }]
          files: { a.txt: kept }
      - name: refuses to climb out of the root
        input: { path: "${sandbox}/../../escaped.txt", content: x }
        expect:
          success: false
          content: [{ type: text, text: "Outside the root: ${sandbox}/../../escaped.txt" }]
      - name: refuses a new file under a link out of the root
        files: { out: { symlink: ../.. } }
        input: { path: "${sandbox}/out/escaped/a.txt", content: x }
        expect:
          success: false
          content: [{ type: text, text: "Outside the root: ${sandbox}/out/escaped/a.txt" }]
      - name: does not create the target of a dangling link
        files: { link: { symlink: none.txt } }
        input: { path: "${sandbox}/link", content: x }
        expect:
          success: false
          content: [{ type: text, text: "Outside the root: ${sandbox}/link" }]
          files: { none.txt: { exists: false } }

  - name: list_files
    category: files
    description: Lists a folder.
    testCases:
      - name: lists one level, with sizes in bytes
        files: { b.txt: "é😀", a.txt: "", sub/c.txt: deeper }
        input: { path: "${sandbox}" }
        expect:
          json:
            - path: $.structuredContent
              equals:
                entries:
                  - { path: a.txt, type: file, size: 0 }
                  - { path: b.txt, type: file, size: 6 }
                  - { path: sub, type: directory, size: 0 }
      - name: gives an empty list for an empty folder
        input: { path: "${sandbox}" }
        expect:
          content: [{ type: text, textPattern: '^\{\s*"entries":\s*\[\]\s*\}$' }]
          json: [{ path: $.structuredContent, equals: { entries: [] } }]
      - name: lists a tree relative to the folder
        files: { top/a/b/c.txt: abc, top/empty: { directory: true }, other.txt: x }
        input: { path: "${sandbox}/top/", recursive: true }
        expect:
          json:
            - path: $.structuredContent.entries
              equals:
                - { path: a, type: directory, size: 0 }
                - { path: a/b, type: directory, size: 0 }
                - { path: a/b/c.txt, type: file, size: 3 }
                - { path: empty, type: directory, size: 0 }
      - name: lists hidden and ignored files
        files: { .gitignore: "*.log\n", .cache/a: x, ..dots: x, run.log: x }
        input: { path: "${sandbox}", recursive: true }
        expect:
          json: [{ path: "$.structuredContent.entries[*].path", equals: [..dots, .cache, .cache/a, .gitignore, run.log] }]
      - name: sorts by code point, not by locale or number
        files: { a: x, B: x, _c: x, f10: x, f9: x, ø: x, z: x }
        input: { path: "${sandbox}" }
        expect:
          json: [{ path: "$.structuredContent.entries[*].path", equals: [B, _c, a, f10, f9, z, ø] }]
      - name: sorts by code point, not by UTF-16 unit
        files: { "😀": x, "\uFF5E": x, "日": x }
        input: { path: "${sandbox}" }
        expect:
          json: [{ path: "$.structuredContent.entries[*].path", equals: ["日", "\uFF5E", "😀"] }]
      - name: sorts whole paths, not folder by folder
        files: { a/z: x, a-b: x, a.txt: x, a0: x }
        input: { path: "${sandbox}", recursive: true }
        expect:
          json: [{ path: "$.structuredContent.entries[*].path", equals: [a, a-b, a.txt, a/z, a0] }]
      - name: lists links without following them
        files:
          sub/a.txt: abc
          dangling: { symlink: none }
          to-file: { symlink: sub/a.txt }
          to-folder: { symlink: sub }
        input: { path: "${sandbox}", recursive: true }
        expect:
          json:
            - path: $.structuredContent.entries
              equals:
                - { path: dangling, type: symlink, size: 0 }
                - { path: sub, type: directory, size: 0 }
                - { path: sub/a.txt, type: file, size: 3 }
                - { path: to-file, type: symlink, size: 0 }
                - { path: to-folder, type: symlink, size: 0 }
      - name: lists the folder that the path links to
        files: { sub/a.txt: abc, link: { symlink: sub } }
        input: { path: "${sandbox}/link" }
        expect:
          json: [{ path: $.structuredContent.entries, equals: [{ path: a.txt, type: file, size: 3 }] }]
      - name: refuses a file
        files: { a.txt: x }
        input: { path: "${sandbox}/a.txt" }
        expect:
          success: false
          content: [{ type: text, text: "Not a directory: ${sandbox}/a.txt" }]
          json: [{ path: $.structuredContent, exists: false }]
      - name: refuses a missing folder
        input: { path: "${sandbox}/none" }
        expect:
          success: false
          content: [{ type: text, text: "Not found: ${sandbox}/none" }]
      - name: refuses a link out of the root
        files: { out: { symlink: ../.. } }
        input: { path: "${sandbox}/out" }
        expect:
          success: false
          content: [{ type: text, text: "Outside the root: ${sandbox}/out" }]

  - name: preview_image
    category: files
    description: Returns an image file as image content.
    testCases:
      - name: returns a PNG in padded standard base64
        files:
          a.png:
            base64: &png iVBORw0KGgoAAAANSUhEUgAAAAEAAAABCAYAAAAfFcSJAAAADUlEQVR42mNk+M9QDwADhgGAWjR9awAAAABJRU5ErkJggg==
        input: { path: "${sandbox}/a.png" }
        expect:
          content: [{ type: image, mimeType: image/png }, { type: text, text: "image/png, 70 bytes" }]
          json: [{ path: "$.content[0].data", equals: *png }]
      - name: knows a JPEG by its bytes, not its name
        files: { a.png: { base64: &jpeg /9j/4AAQSkZJRgABAQAAAQABAAD/2Q== } }
        input: { path: "${sandbox}/a.png" }
        expect:
          content: [{ type: image, mimeType: image/jpeg }, { type: text, text: "image/jpeg, 22 bytes" }]
          json: [{ path: "$.content[0].data", equals: *jpeg }]
      - name: knows GIF87a from its signature alone
        files: { a.gif: GIF87a }
        input: { path: "${sandbox}/a.gif" }
        expect:
          content: [{ type: image, mimeType: image/gif }, { type: text, text: "image/gif, 6 bytes" }]
      - name: knows GIF89a
        files: { a.gif: { base64: R0lGODlhAQABAIAAAAAAAP///yH5BAEAAAAALAAAAAABAAEAAAIBRAA7 } }
        input: { path: "${sandbox}/a.gif" }
        expect:
          content: [{ type: image, mimeType: image/gif }, { type: text, text: "image/gif, 42 bytes" }]
      - name: knows WebP whose length holds a line feed
        files: { a.webp: "RIFF\n\0\0\0WEBPVP8L" }
        input: { path: "${sandbox}/a.webp" }
        expect:
          content: [{ type: image, mimeType: image/webp }, { type: text, text: "image/webp, 16 bytes" }]
      - name: refuses another kind of RIFF file
        files: { a.webp: "RIFF\x04\0\0\0WAVE" }
        input: { path: "${sandbox}/a.webp" }
        expect:
          success: false
          content: [{ type: text, text: "Not an image: ${sandbox}/a.webp" }]
      - name: refuses a cut signature
        files: { a.png: { base64: iVBORw0KGg== } } # seven of PNG's eight bytes
        input: { path: "${sandbox}/a.png" }
        expect:
          success: false
          content: [{ type: text, text: "Not an image: ${sandbox}/a.png" }]
      - name: refuses an empty file
        files: { a.png: "" }
        input: { path: "${sandbox}/a.png" }
        expect:
          success: false
          content: [{ type: text, text: "Not an image: ${sandbox}/a.png" }]
      - name: refuses an image of more than 4 MiB
        files: { a.gif: { text: GIF89a, repeat: 699051 } }
        input: { path: "${sandbox}/a.gif" }
        expect:
          success: false
          content: [{ type: text, text: "Too large: ${sandbox}/a.gif" }]
      - name: refuses to climb out of the root
        input: { path: "${sandbox}/../../none.png" }
        expect:
          success: false
          content: [{ type: text, text: "Outside the root: ${sandbox}/../../none.png" }]
