name: an interrupting conditional event sub-process that holds on arrival runs in place of its scope
why: docs/bpmn.md, Conditional events
deploy: [interrupts-before-the-first-step.bpmn]
steps:
  - start: { process: main, variables: { frozen: true } }
  - expect: { active: [explain], completed: { stageStart: 0 } }
  - complete: { element: explain }
  - expect: { active: [next], completed: { stage: 1, work: 0 } }
