name: of timers that are due together, the one armed first fires first
why: docs/bpmn.md, Timers
deploy: [due-together.bpmn]
steps:
  - start: { process: main }
  - advance: PT1H
  - expect: { status: completed, completed: { gaveUp: 1, pause: 0 } }
