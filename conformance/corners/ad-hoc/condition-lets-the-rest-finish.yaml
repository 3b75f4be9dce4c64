name: with cancelRemainingInstances false, what runs may finish
why: docs/bpmn.md, Ad-hoc sub-processes
deploy: [condition-lets-the-rest-finish.bpmn]
steps:
  - start: { process: main }
  - complete: { element: askA, variables: { found: true } }
  - expect: { active: [askB] }
  - complete: { element: askB, variables: { found: false } }
  - expect: { status: completed, terminated: { askB: 0 } }
