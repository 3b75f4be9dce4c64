name: an inclusive join waits while one branch goes round a loop of its own
why: docs/bpmn.md, Gateways and flows
deploy: [inclusive-branch-loops.bpmn]
steps:
  - start: { process: main }
  - complete: { element: quick }
  - complete: { element: slow, variables: { again: true } }
  - expect: { active: [slow] }
  - complete: { element: slow, variables: { again: false } }
  - expect: { active: [next], completed: { join: 1 } }
