name: a transaction that is entered again after a cancel starts with nothing to undo
why: docs/bpmn.md, Transactions
deploy: [tried-again.bpmn]
steps:
  - start: { process: main }
  - complete: { element: book, variables: { ref: first } }
  - throw: { element: pay, code: Declined }
  - complete: { element: undoBook, where: { ref: first } }
  - complete: { element: book, variables: { ref: second } }
  - complete: { element: pay }
  - complete: { element: undoBook, where: { ref: second } }
  - expect: { status: completed, completed: { undoBook: 2, trip: 1 }, terminated: { trip: 1 } }
