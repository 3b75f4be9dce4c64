name: an event sub-process correlates by a key that the process's start event maps
why: docs/bpmn.md, Event sub-processes
deploy: [key-from-the-start-message.bpmn]
steps:
  - publish: { message: ordered, variables: { order: { id: 7 } } }
  - expect: { active: [wait], incidents: [], absent: [order] }
  - publish: { message: stop, key: '7' }
  - expect: { status: completed, completed: { onStop: 1 } }
