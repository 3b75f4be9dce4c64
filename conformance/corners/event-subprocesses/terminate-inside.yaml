name: a terminate end event in an event sub-process ends that sub-process only
why: docs/bpmn.md, Event sub-processes
deploy: [terminate-inside.bpmn]
steps:
  - start: { process: main }
  - broadcast: { signal: stop }
  - expect: { active: [wait], completed: { onStop: 1 } }
