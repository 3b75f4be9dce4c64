name: a parallel multiple event behind an event-based gateway wins only with its last trigger
why: docs/bpmn.md, Multiple events
deploy: [behind-a-gateway.bpmn]
steps:
  - start: { process: main }
  - broadcast: { signal: a }
  - advance: PT1H
  - expect: { status: completed, completed: { lost: 1, won: 0 } }
  - start: { process: main }
  - broadcast: { signal: b }
  - broadcast: { signal: a }
  - expect: { process: main, nth: 2, status: completed, completed: { lost: 0, won: 1 } }
