name: an id that is no first step raises an incident and starts nothing, and a timer ends an idle ad-hoc sub-process
why: docs/bpmn.md, Ad-hoc sub-processes
deploy: [unknown-element.bpmn]
steps:
  - start: { process: main, variables: { wanted: [wash, dry] } }
  - expect: { active: [chores], incidents: [chores] }
  - set: { variables: { wanted: [wash] } }
  - resolve: { element: chores }
  - complete: { element: wash }
  - complete: { element: dry }
  - expect: { status: running, active: [] }
  - advance: P1D
  - expect: { status: completed, terminated: { chores: 1 }, completed: { gaveUp: 1 } }
