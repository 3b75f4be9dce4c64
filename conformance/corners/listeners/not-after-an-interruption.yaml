name: an interrupted sub-process runs no end listener
why: docs/bpmn.md, Execution listeners
deploy: [not-after-an-interruption.bpmn]
steps:
  - start: { process: main }
  - throw: { element: work, code: Broken }
  - expect: { status: completed, terminated: { stage: 1 } }
