name: a message is gone at the very moment its time to live ends
why: docs/bpmn.md, Messages and signals
deploy: [expires-on-time.bpmn]
steps:
  - start: { process: main, variables: { key: a } }
  - start: { process: main, variables: { key: b } }
  - publish: { message: paid, key: a, ttl: PT1H }
  - publish: { message: paid, key: b, ttl: PT1H1S }
  - advance: PT3H
  - expect: { active: [paid] }
  - expect: { process: main, nth: 2, status: completed }
