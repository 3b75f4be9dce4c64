name: a sequential ad-hoc sub-process runs one path at a time, and one element as often as it is named
why: docs/bpmn.md, Ad-hoc sub-processes
deploy: [sequential.bpmn]
steps:
  - start: { process: main }
  - expect: { active: [sweep] }
  - complete: { element: sweep }
  - complete: { element: wash }
  - expect: { active: [dry] }
  - complete: { element: dry }
  - complete: { element: sweep }
  - expect: { status: completed, completed: { sweep: 2 } }
