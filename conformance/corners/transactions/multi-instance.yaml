name: one cancelled iteration cancels all that still run, and undoes their work, but not that of a finished one
why: docs/bpmn.md, Transactions
deploy: [multi-instance.bpmn]
steps:
  - start: { process: main }
  - complete: { element: seat, where: { item: 1 } }
  - complete: { element: pay, where: { item: 1 } }
  - complete: { element: seat, where: { item: 3 } }
  - complete: { element: seat, where: { item: 2 } }
  - throw: { element: pay, code: Declined, where: { item: 3 } }
  - expect: { active: [undoSeat], terminated: { seat: 1, pay: 2 } }
  - complete: { element: undoSeat, where: { item: 2 } }
  - complete: { element: undoSeat, where: { item: 3 } }
  - expect: { active: [explain], completed: { leg: 1, cancelled: 1 }, terminated: { leg: 3 } }
  - complete: { element: explain }
  - complete: { element: undoSeat, where: { item: 1 } }
  - expect: { status: completed }
