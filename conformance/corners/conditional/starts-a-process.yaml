name: a start begins at the first conditional start event that holds for its input, or else at the none start event
why: docs/bpmn.md, Conditional events
deploy: [starts-a-process.bpmn]
steps:
  - start: { process: main, variables: { total: 5000 } }
  - start: { process: main, variables: { total: 500 } }
  - start: { process: main }
  - expect: { active: [board], instances: { main: 3 } }
  - expect: { process: main, nth: 2, active: [manager] }
  - expect: { process: main, nth: 3, active: [clerk] }
