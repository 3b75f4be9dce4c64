name: a multiple catch event goes on at its first trigger and withdraws the others
why: docs/bpmn.md, Multiple events
deploy: [first-trigger-wins.bpmn]
steps:
  - start: { process: main, variables: { key: k } }
  - broadcast: { signal: waived }
  - publish: { message: paid, key: k, variables: { amount: 5 } }
  - advance: P2D
  - expect: { active: [next], completed: { either: 1 }, absent: [amount] }
