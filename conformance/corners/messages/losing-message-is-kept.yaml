name: of two buffered messages at an event-based gateway one wins, and the other waits for the next catch
why: docs/bpmn.md, Messages and signals
deploy: [losing-message-is-kept.bpmn]
steps:
  - publish: { message: a, key: k, ttl: PT1H }
  - publish: { message: b, key: k, ttl: PT1H }
  - start: { process: main, variables: { key: k } }
  - expect: { status: completed, completed: { race: 1, end: 1 } }
