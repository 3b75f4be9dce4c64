name: a completion condition that reads the results ends the other calls, and leaves null in their place
why: docs/bpmn.md, Loops and multi-instance
deploy: [condition-ends-calls.bpmn]
steps:
  - start: { process: main }
  - complete: { element: quote, where: { item: 3 }, variables: { result: 30 } }
  - complete: { element: quote, where: { item: 1 }, variables: { result: 5 } }
  - expect: { status: completed, variables: { bids: [5, null, 30] }, terminated: { bid: 1 } }
  - expect: { process: leaf, nth: 2, status: terminated }
