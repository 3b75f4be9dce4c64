name: a condition that fails raises one incident, and is tested again when that is resolved
why: docs/bpmn.md, Conditional events
deploy: [faulty-condition.bpmn]
steps:
  - start: { process: main }
  - expect: { incidents: [ready], active: [ready] }
  - set: { variables: { stock: 3 } }
  - expect: { incidents: [ready] }
  - resolve: { element: ready }
  - expect: { status: completed }
