name: an incident holds up only its own iteration, and is closed if a completion condition ends that
why: docs/bpmn.md, Loops and multi-instance
deploy: [incident-in-one-iteration.bpmn]
steps:
  - start: { process: main }
  - expect: { active: [ask, ask, ask], incidents: [ask] }
  - complete: { element: ask }
  - complete: { element: ask }
  - expect: { status: completed, incidents: [], terminated: { ask: 1 } }
