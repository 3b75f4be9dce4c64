name: a handler that is interrupted has undone nothing, so the next throw runs it again, and only it
why: docs/bpmn.md, Compensation
deploy: [interrupted-handler-runs-again.bpmn]
steps:
  - start: { process: main }
  - complete: { element: first }
  - complete: { element: second }
  - complete: { element: undoSecond }
  - broadcast: { signal: again }
  - expect: { active: [undoFirst], terminated: { undoFirst: 1 } }
  - complete: { element: undoFirst }
  - expect: { status: completed, completed: { undoFirst: 1, undoSecond: 1 } }
