name: work that completes while a compensation runs is left for the next throw
why: docs/bpmn.md, Compensation
deploy: [later-work-is-spared.bpmn]
steps:
  - start: { process: main }
  - complete: { element: early }
  - complete: { element: late }
  - complete: { element: undoEarly }
  - expect: { active: [wait] }
  - complete: { element: wait }
  - complete: { element: undoLate }
  - expect: { status: completed, completed: { undoEarly: 1 } }
