name: a thrown message is a job, on an intermediate event and on an end event
why: docs/bpmn.md, Messages and signals
deploy: [thrown-as-jobs.bpmn]
steps:
  - start: { process: main }
  - complete: { element: ask, variables: { sent: true } }
  - fail: { element: tell }
  - expect: { status: running, incidents: [tell], variables: { sent: true } }
  - resolve: { element: tell }
  - complete: { element: tell }
  - expect: { status: completed }
