version: 1
reference: old
specs: [specs.yaml]
baseline: baseline.yaml
limits: { storedValueBytes: 200 }
compare: { mask: [uuid] }
implementations:
  - { id: old, command: node, args: [../../../fixtures/servers/scripted.mjs, --mode, old.json] }
  - { id: port, command: node, args: [../../../fixtures/servers/scripted.mjs, --mode, port.json] }
