name: a boundary timer starts after the start listeners, and is gone before the end listeners
why: docs/bpmn.md, Execution listeners
deploy: [boundary-only-during-the-work.bpmn]
steps:
  - start: { process: main }
  - advance: PT2H
  - complete: { element: charge }
  - advance: PT59M
  - complete: { element: charge }
  - advance: PT2H
  - expect: { active: [charge], completed: { late: 0 } }
  - complete: { element: charge }
  - expect: { status: completed, completed: { end: 1 } }
