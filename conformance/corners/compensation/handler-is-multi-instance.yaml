name: a handler may be multi-instance over what its activity saw
why: docs/bpmn.md, Compensation
deploy: [handler-is-multi-instance.bpmn]
steps:
  - start: { process: main }
  - complete: { element: book, variables: { seats: [a, b] } }
  - complete: { element: free, where: { item: b }, variables: { result: 2 } }
  - complete: { element: free, where: { item: a }, variables: { result: 1 } }
  - expect: { status: completed, variables: { seats: [], freed: [1, 2] } }
