name: one inclusive gateway joins and splits in each round of a loop
why: docs/bpmn.md, Gateways and flows
deploy: [inclusive-joins-and-splits.bpmn]
steps:
  - start: { process: main, variables: { needA: true, needB: true } }
  - complete: { element: a, variables: { needA: false } }
  - expect: { active: [b] }
  - complete: { element: b }
  - expect: { active: [b], completed: { hub: 2 } }
  - complete: { element: b, variables: { needB: false } }
  - expect: { status: completed, completed: { hub: 3, end: 1 } }
