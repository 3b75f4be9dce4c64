name: a task's own result completes it, and does not fire the condition on its border
why: docs/bpmn.md, Conditional events
deploy: [not-by-its-own-result.bpmn]
steps:
  - start: { process: main }
  - complete: { element: measure, variables: { level: 9 } }
  - expect: { active: [next], completed: { tooHigh: 0 } }
