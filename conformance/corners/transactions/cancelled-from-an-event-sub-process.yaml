name: an event sub-process inside a transaction can cancel it
why: docs/bpmn.md, Transactions
deploy: [cancelled-from-an-event-sub-process.bpmn]
steps:
  - start: { process: main, variables: { key: k } }
  - complete: { element: book }
  - publish: { message: stop, key: k }
  - publish: { message: stop, key: k }
  - expect: { active: [undoBook], terminated: { confirm: 1 }, completed: { cancel: 1 } }
  - complete: { element: undoBook }
  - expect: { status: completed, completed: { gaveUp: 1 } }
