name: a sub-process whose error event sub-process ran has completed, so its earlier work can be undone
why: docs/bpmn.md, Compensation
deploy: [after-a-handled-error.bpmn]
steps:
  - start: { process: main }
  - complete: { element: book }
  - throw: { element: confirm, code: Lost }
  - expect: { active: [undoBook], completed: { stage: 1 } }
