name: terminating an instance lets the oldest unexpired start message with its key start the next
why: docs/bpmn.md, Messages and signals
deploy: [start-lock-ends-with-termination.bpmn]
steps:
  - publish: { message: ordered, key: k, variables: { n: 1 } }
  - publish: { message: ordered, key: k, ttl: PT1M, variables: { n: 2 } }
  - publish: { message: ordered, key: k, ttl: PT1H, id: m3, variables: { n: 3 } }
  - publish: { message: ordered, key: k, ttl: PT1H, id: m3, variables: { n: 4 } }
  - advance: PT5M
  - terminate: {}
  - expect: { process: main, nth: 2, variables: { n: 3 }, instances: { main: 2 } }
  - complete: { element: wait }
  - expect: { instances: { main: 2 } }
