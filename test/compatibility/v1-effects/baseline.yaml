# Known failures and accepted differences. Give each a reason: --update-baseline keeps it.
version: 1
entries:
  - implementation: old
    case: 'search/{"state":"open"} when the API replies with a list'
    failure: shape
    value: "$.structuredContent"
  - implementation: port
    case: 'add/{"title":"a"}'
    path: 'files["log"]'
    kind: value
    value: '"{\"title\":\"a\",\"body\":\"\"}\n"'
    others: '"{\"title\":\"a\",\"body\":null}\n"'
  - implementation: port
    case: 'add/{"title":"a"}'
    path: 'files["notes.db"].notes[0].body'
    kind: type
    value: '""'
    others: "null"
  - implementation: port
    case: 'add/{"title":"a"}'
    path: "observed.log[0].body"
    kind: type
    value: '""'
    others: "null"
  - implementation: port
    case: 'search/{"state":"closed"}'
    step: 1
    path: "sent[0].query.state"
    kind: presence
    value: "(absent)"
    others: '"closed"'
  - implementation: port
    case: 'search/{"state":"closed"}'
    step: 1
    path: "sent[0].query.status"
    kind: presence
    value: '"closed"'
    others: "(absent)"
  - implementation: port
    case: 'search/{"state":"open"} when the API replies with a list'
    failure: shape
    value: "$.structuredContent"
  - implementation: port
    case: stored/null against empty
    path: 'files["log"]'
    kind: value
    value: '"{\"title\":\"Milk\",\"body\":\"\"}\n"'
    others: '"{\"title\":\"Milk\",\"body\":null}\n"'
  - implementation: port
    case: stored/null against empty
    path: 'files["notes.db"].notes[0].body'
    kind: type
    value: '""'
    others: "null"
  - implementation: port
    case: stored/null against empty
    path: "observed.log[0].body"
    kind: type
    value: '""'
    others: "null"
