name: a cycle with a start has used up the repetitions before it was armed
why: docs/bpmn.md, Timers
deploy: [cycle-with-a-start.bpmn]
steps:
  - start: { process: main }
  - advance: PT9M
  - expect: { completed: { tick: 0 } }
  - advance: PT1M
  - expect: { completed: { tick: 1 } }
  - advance: P1D
  - expect: { completed: { tick: 2 } }
