name: the listeners of a process run before its start event and after its last token, even after a terminate end event
why: docs/bpmn.md, Execution listeners
deploy: [on-the-process.bpmn]
steps:
  - start: { process: main }
  - expect: { completed: { start: 0 } }
  - complete: { element: main, variables: { ledger: l1 } }
  - complete: { element: work }
  - expect: { status: running, completed: { stop: 1 }, variables: { ledger: l1 } }
  - fail: { element: main }
  - expect: { incidents: [main] }
  - resolve: { element: main }
  - complete: { element: main }
  - expect: { status: completed }
