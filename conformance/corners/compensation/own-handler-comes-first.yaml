name: a sub-process's own handler replaces those inside it
why: docs/bpmn.md, Compensation
deploy: [own-handler-comes-first.bpmn]
steps:
  - start: { process: main }
  - complete: { element: book }
  - complete: { element: undoStage }
  - expect: { status: completed, completed: { undoBook: 0 } }
