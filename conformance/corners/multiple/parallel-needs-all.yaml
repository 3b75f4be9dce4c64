name: a parallel multiple event needs each trigger once, in any order, and keeps what each brought
why: docs/bpmn.md, Multiple events
deploy: [parallel-needs-all.bpmn]
steps:
  - start: { process: main, variables: { key: k } }
  - set: { variables: { packed: true } }
  - set: { variables: { packed: false } }
  - publish: { message: paid, key: k, variables: { amount: 5 } }
  - publish: { message: paid, key: k, variables: { amount: 6 } }
  - expect: { active: [both] }
  - advance: PT1H
  - expect: { status: completed, variables: { amount: 5 } }
