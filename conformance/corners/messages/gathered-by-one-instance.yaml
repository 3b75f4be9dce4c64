name: messages with one key go to the instance that the first started, while it waits for them
why: docs/bpmn.md, Messages and signals
deploy: [gathered-by-one-instance.bpmn]
steps:
  - publish: { message: part, key: k, ttl: PT1H, variables: { key: k, n: 1 } }
  - publish: { message: part, key: k, ttl: PT1H, variables: { key: k, n: 2 } }
  - publish: { message: part, key: k, ttl: PT1H, variables: { key: k, n: 3 } }
  - expect: { status: completed, variables: { n: 1, parts: [2, 3] }, instances: { main: 1 } }
  - publish: { message: part, key: k, ttl: PT1H, variables: { key: k, n: 4 } }
  - expect: { instances: { main: 2 } }
