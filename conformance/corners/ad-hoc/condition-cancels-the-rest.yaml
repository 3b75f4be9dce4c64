name: a true completion condition interrupts what still runs, and no further flow is taken
why: docs/bpmn.md, Ad-hoc sub-processes
deploy: [condition-cancels-the-rest.bpmn]
steps:
  - start: { process: main }
  - complete: { element: askA, variables: { found: true } }
  - expect: { status: completed, terminated: { askB: 1, followUp: 0 }, completed: { search: 1, followUp: 0 } }
