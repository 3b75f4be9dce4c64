name: a condition races other events at an event-based gateway, and wins at once if it holds
why: docs/bpmn.md, Conditional events
deploy: [behind-a-gateway.bpmn]
steps:
  - start: { process: main, variables: { stock: 1 } }
  - expect: { status: completed, completed: { won: 1 } }
  - start: { process: main }
  - set: { process: main, nth: 2, variables: { stock: 2 } }
  - advance: PT1H
  - expect: { process: main, nth: 2, status: completed, completed: { won: 1, lost: 0 } }
