name: terminating a called instance parks its caller, whose retry calls again
why: docs/bpmn.md, Call activities
deploy: [called-instance-is-terminated.bpmn]
steps:
  - start: { process: main }
  - terminate: { process: leaf }
  - expect: { status: running, incidents: [outer] }
  - resolve: { element: outer }
  - complete: { element: work }
  - expect: { status: completed, instances: { leaf: 2 } }
