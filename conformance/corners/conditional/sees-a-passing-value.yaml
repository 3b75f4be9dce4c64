name: a condition sees a value that holds for one step only
why: docs/bpmn.md, Conditional events
deploy: [sees-a-passing-value.bpmn]
steps:
  - start: { process: main }
  - expect: { active: [wait], completed: { spike: 1 }, variables: { level: 0 } }
