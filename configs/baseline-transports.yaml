# yaml-language-server: $schema=../schemas/baseline.schema.json
# What the official SDKs do differently in transports.yaml. See docs/sdk-differences.md.
version: 1
entries:
  - implementation: go*
    case: Requests/matches an unescaped plus to a template
    step: 1
    path: $
    kind: outcome
    value: error -32602
    others: success {"contents":[{"mimeType":"text/plain","text":"Hello, a+b!","uri":"workspace://greeting/a+b"}]}
    reason: The SDK matches templates by RFC 6570, where a + in a simple value is written %2B.
  - implementation: go*
    case: Requests/refuses a list for arguments
    step: 1
    path: $
    kind: outcome
    value: isError
    others: error -32602
    reason: The SDK leaves the arguments to the tool's schema check, whose failure is an isError result.
  - implementation: go*
    case: Unknown/cursor
    step: 1
    path: $
    kind: outcome
    value: error -32602
    others: 'success {"prompts":[{"arguments":[{"name":"path","required":true},{"name":"focus","required":false}],"descri… #340583a334225cfe'
    reason: The SDK refuses a cursor that it never gave, as the specification advises. The reference ignores it.
  - implementation: go-http@2025-11-25
    case: Unknown/method
    failure: expectation
    value: status http-error
    reason: In a session, the SDK's HTTP handler refuses an unknown method with a plain 400 and no JSON-RPC error.
  - implementation: go-http@2025-11-25
    case: Unknown/method
    step: 1
    path: $
    kind: outcome
    value: HTTP 400
    others: error -32601
    reason: In a session, the SDK's HTTP handler refuses an unknown method with a plain 400 and no JSON-RPC error.
  - implementation: go-http@2026-07-28
    case: Requests/refuses a call without a name
    step: 1
    path: $
    kind: outcome
    value: error -32020
    others: error -32602
    reason: The SDK looks for the Mcp-Name header before it reads the params.
  - implementation: python*
    case: Arguments/refuses a boolean for a number
    failure: expectation
    value: status success
    reason: The SDK checks arguments with pydantic in its lax mode, which converts the value.
  - implementation: python*
    case: Arguments/refuses a boolean for a number
    step: 1
    path: $
    kind: outcome
    value: success {"content":[{"text":"4","type":"text"}]}
    others: isError
    reason: The SDK checks arguments with pydantic in its lax mode, which converts the value.
  - implementation: python*
    case: Arguments/refuses a string for a boolean
    failure: expectation
    value: status success
    reason: The SDK checks arguments with pydantic in its lax mode, which converts the value.
  - implementation: python*
    case: Arguments/refuses a string for a boolean
    step: 1
    path: $
    kind: outcome
    value: success {"content":[{"text":text({"entries":[]}),"type":"text"}],"structuredContent":{"entries":[]}}
    others: isError
    reason: The SDK checks arguments with pydantic in its lax mode, which converts the value.
  - implementation: python*
    case: Arguments/refuses a string for a number
    failure: expectation
    value: status success
    reason: The SDK checks arguments with pydantic in its lax mode, which converts the value.
  - implementation: python*
    case: Arguments/refuses a string for a number
    step: 1
    path: $
    kind: outcome
    value: success {"content":[{"text":"5","type":"text"}]}
    others: isError
    reason: The SDK checks arguments with pydantic in its lax mode, which converts the value.
  - implementation: python*
    case: Unknown/tool
    step: 1
    path: $
    kind: outcome
    value: isError
    others: error -32602
    reason: The SDK answers with an isError result, where the specification calls for a protocol error.
  - implementation: rust*
    case: Unknown/cursor
    step: 1
    path: $
    kind: outcome
    value: error -32602
    others: 'success {"prompts":[{"arguments":[{"name":"path","required":true},{"name":"focus","required":false}],"descri… #340583a334225cfe'
    reason: The SDK refuses a cursor that it never gave, as the specification advises. The reference ignores it.
  - implementation: rust*@2025-11-25
    case: Requests/matches an empty value to a template
    step: 1
    path: $
    kind: outcome
    value: error -32002
    others: error -32602
    reason: The SDK uses -32002 for a missing resource, as this revision advises. The others use the later -32602.
  - implementation: rust*@2025-11-25
    case: Unknown/resource
    step: 1
    path: $
    kind: outcome
    value: error -32002
    others: error -32602
    reason: The SDK uses -32002 for a missing resource, as this revision advises. The others use the later -32602.
  - implementation: rust*@2026-07-28
    case: Dates/gives a task's handle under the extension
    step: 2
    path: $.content
    kind: presence
    value: (absent)
    others: "[]"
    reason: The reference's SDK gives every tool result a content list, even a task's handle, which needs none.
  - implementation: rust*@2026-07-28
    case: Lists/lists a tool, then calls it
    step: 1
    path: $.cacheScope
    kind: value
    value: '"public"'
    others: '"private"'
    reason: The SDK's handler macros write cacheScope public, and take no setting for it.
  - implementation: rust*@2026-07-28
    case: Lists/lists the prompt, then gets it
    step: 1
    path: $.cacheScope
    kind: value
    value: '"public"'
    others: '"private"'
    reason: The SDK's handler macros write cacheScope public, and take no setting for it.
