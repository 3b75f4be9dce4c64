name: a non-interrupting one that holds on arrival, and ends at once, does not end its scope
why: docs/bpmn.md, Conditional events
deploy: [beside-the-first-step.bpmn]
steps:
  - start: { process: main }
  - expect: { active: [work], completed: { noted: 1, stage: 0 } }
