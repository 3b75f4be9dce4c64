name: an escalation that no caller catches is ignored
why: docs/bpmn.md, Call activities
deploy: [uncaught-escalation.bpmn]
steps:
  - start: { process: main }
  - expect: { status: completed, completed: { outer: 1, failed: 0 } }
  - expect: { process: leaf, status: completed }
