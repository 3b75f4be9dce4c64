name: a condition on a sequential multi-instance interrupts it between two iterations
why: docs/bpmn.md, Conditional events
deploy: [stops-a-loop.bpmn]
steps:
  - start: { process: main, variables: { left: 10 } }
  - complete: { element: spend, variables: { left: 4 } }
  - complete: { element: spend, variables: { left: -2 } }
  - expect: { active: [borrow], completed: { spend: 2 }, terminated: { spend: 0 } }
