name: each iteration of a receive task has its own key, and one message moves one iteration
why: docs/bpmn.md, Messages and signals
deploy: [key-for-each-iteration.bpmn]
steps:
  - start: { process: main }
  - publish: { message: reply, key: a, variables: { result: 1 } }
  - expect: { active: [reply, reply] }
  - publish: { message: reply, key: b, variables: { result: 2 } }
  - publish: { message: reply, key: a, variables: { result: 3 } }
  - expect: { status: completed, variables: { replies: [1, 2, 3] } }
