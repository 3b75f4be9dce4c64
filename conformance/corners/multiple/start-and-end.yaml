name: a multiple start event starts an instance for each trigger, and a multiple end event throws all that it has
why: docs/bpmn.md, Multiple events
deploy: [start-and-end.bpmn]
steps:
  - publish: { message: go }
  - broadcast: { signal: goAll }
  - expect: { instances: { main: 2, listener: 2 }, status: completed, completed: { failed: 1 } }
