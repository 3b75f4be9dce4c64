name: an inclusive join waits for every iteration of a multi-instance, and for a throw event that is compensating
why: docs/bpmn.md, Gateways and flows
deploy: [inclusive-waits-for-a-loop.bpmn]
steps:
  - start: { process: main }
  - complete: { element: book }
  - complete: { element: book }
  - complete: { element: undoBook }
  - expect: { active: [undoBook] }
  - complete: { element: undoBook }
  - expect: { active: [next], completed: { join: 1 } }
