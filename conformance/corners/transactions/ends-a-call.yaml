name: a cancel ends a running call and undoes a completed sub-process
why: docs/bpmn.md, Transactions
deploy: [ends-a-call.bpmn]
steps:
  - start: { process: main }
  - complete: { element: room }
  - advance: PT1H
  - expect: { process: payment, status: terminated }
  - complete: { element: undoRoom }
  - expect: { status: completed, completed: { gaveUp: 1 } }
