name: an error from a handler is caught around the throw event, and ends the compensation
why: docs/bpmn.md, Compensation
deploy: [error-in-a-handler.bpmn]
steps:
  - start: { process: main }
  - complete: { element: first }
  - complete: { element: second }
  - throw: { element: undoSecond, code: NoRefund }
  - expect: { active: [byHand], completed: { undoFirst: 0 }, terminated: { undoSecond: 1, stage: 1 } }
