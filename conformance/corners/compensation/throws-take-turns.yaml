name: two throws in one scope take turns, even if they name different activities
why: docs/bpmn.md, Compensation
deploy: [throws-take-turns.bpmn]
steps:
  - start: { process: main }
  - complete: { element: first }
  - complete: { element: second }
  - expect: { active: [undoFirst] }
  - complete: { element: undoFirst }
  - expect: { active: [undoSecond], completed: { a: 1, b: 0 } }
  - complete: { element: undoSecond }
  - expect: { status: completed }
