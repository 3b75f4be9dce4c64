name: of a multi-instance task that an error ended, the completed iterations are undone
why: docs/bpmn.md, Compensation
deploy: [interrupted-multi-instance.bpmn]
steps:
  - start: { process: main }
  - complete: { element: book, where: { item: 3 } }
  - throw: { element: book, code: Full, where: { item: 1 } }
  - complete: { element: undoBook, where: { item: 3 } }
  - expect: { status: completed, completed: { undoBook: 1 }, terminated: { book: 2 } }
