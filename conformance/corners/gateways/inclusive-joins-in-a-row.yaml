name: an inclusive join waits for a token that is waiting at an earlier one
why: docs/bpmn.md, Gateways and flows
deploy: [inclusive-joins-in-a-row.bpmn]
steps:
  - start: { process: main }
  - complete: { element: c }
  - complete: { element: a }
  - expect: { active: [b] }
  - complete: { element: b }
  - expect: { active: [next], completed: { first: 1, second: 1 } }
