name: the iterations of a multi-instance sub-process are undone one after another, each with its own variables
why: docs/bpmn.md, Compensation
deploy: [nested-multi-instance.bpmn]
steps:
  - start: { process: main }
  - complete: { element: seat, where: { item: out } }
  - complete: { element: seat, where: { item: back } }
  - complete: { element: meal, where: { item: back } }
  - complete: { element: meal, where: { item: out } }
  - complete: { element: undoMeal, where: { item: out } }
  - expect: { active: [undoSeat] }
  - complete: { element: undoSeat, where: { item: out } }
  - complete: { element: undoMeal, where: { item: back } }
  - complete: { element: undoSeat, where: { item: back } }
  - expect: { status: completed }
