name: a cycle may come from an expression, and each iteration of a sub-process has its own
why: docs/bpmn.md, Timers
deploy: [cycle-from-an-expression.bpmn]
steps:
  - start: { process: main }
  - advance: P1D
  - expect: { completed: { nudge: 4 }, active: [wait, wait] }
