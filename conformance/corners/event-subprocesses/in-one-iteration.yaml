name: an interrupting event sub-process ends the work of its own iteration, which still gives a result
why: docs/bpmn.md, Event sub-processes
deploy: [in-one-iteration.bpmn]
steps:
  - start: { process: main }
  - publish: { message: recall, key: b }
  - expect: { active: [ship], terminated: { ship: 1 } }
  - complete: { element: ship, variables: { result: shipped } }
  - expect: { status: completed, variables: { results: [shipped, recalled] } }
