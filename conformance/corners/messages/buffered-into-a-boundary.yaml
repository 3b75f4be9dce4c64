name: a non-interrupting boundary event takes every buffered message, each once
why: docs/bpmn.md, Messages and signals
deploy: [buffered-into-a-boundary.bpmn]
steps:
  - start: { process: main, variables: { key: k } }
  - publish: { message: note, key: k, ttl: PT1H, variables: { n: 1 } }
  - publish: { message: note, key: k, ttl: PT1H, variables: { n: 2 } }
  - complete: { element: before }
  - expect: { completed: { note: 2 }, variables: { n: 2 } }
  - publish: { message: note, key: k, ttl: PT1H }
  - expect: { active: [wait], completed: { note: 3 } }
