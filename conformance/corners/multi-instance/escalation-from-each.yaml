name: each iteration escalates to the one boundary event of the whole activity
why: docs/bpmn.md, Loops and multi-instance
deploy: [escalation-from-each.bpmn]
steps:
  - start: { process: main }
  - complete: { element: work }
  - expect: { active: [work, look] }
  - complete: { element: work }
  - expect: { active: [look, look], completed: { end: 1 } }
