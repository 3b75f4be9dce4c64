name: a call takes the latest version, the one deployed with it, or the one with a tag
why: docs/bpmn.md, Call activities
deploy: [bindings.bpmn]
steps:
  - start: { process: main }
  - deploy: [bindings-v2.bpmn]
  - deploy: [bindings-v3.bpmn]
  - complete: { element: wait }
  - complete: { element: three }
  - complete: { element: one }
  - complete: { element: two }
  - expect: { status: completed }
