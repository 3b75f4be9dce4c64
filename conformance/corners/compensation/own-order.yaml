name: a compensation event sub-process sets an order of its own with activityRef
why: docs/bpmn.md, Compensation
deploy: [own-order.bpmn]
steps:
  - start: { process: main }
  - complete: { element: first }
  - complete: { element: second }
  - complete: { element: undoFirst }
  - expect: { active: [tell], sees: { element: tell, variables: { ref: r1 } } }
  - complete: { element: tell }
  - complete: { element: undoSecond }
  - expect: { status: completed, completed: { undoStage: 1 } }
