name: a decision reads the local variables of its task, and one that is missing or fails is an incident
why: docs/bpmn.md, Variables
deploy: [decision-task.bpmn]
steps:
  - start: { process: main }
  - expect: { incidents: [rate] }
  - deploy: [decision-task.dmn]
  - resolve: { element: rate }
  - expect: { incidents: [rate] }
  - set: { variables: { total: 40 } }
  - resolve: { element: rate }
  - expect: { status: completed, variables: { fee: 4 }, absent: [amount] }
