name: calling a process that starts only by a message raises an incident
why: docs/bpmn.md, Call activities
deploy: [no-plain-start.bpmn]
steps:
  - start: { process: main, variables: { target: inbox } }
  - expect: { incidents: [outer], instances: { inbox: 0 } }
  - set: { variables: { target: leaf } }
  - resolve: { element: outer }
  - expect: { status: completed }
