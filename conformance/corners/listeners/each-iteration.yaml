name: each iteration has its own listeners, and an end listener's result is gathered
why: docs/bpmn.md, Execution listeners
deploy: [each-iteration.bpmn]
steps:
  - start: { process: main }
  - complete: { element: price, where: { item: 2 }, variables: { result: 20 } }
  - complete: { element: price, where: { item: 1 }, variables: { result: 10 } }
  - expect: { status: completed, variables: { prices: [10, 20] }, absent: [result] }
