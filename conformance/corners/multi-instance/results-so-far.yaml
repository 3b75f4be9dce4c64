name: an expression inside an iteration reads the results so far, and not those of an earlier round
why: docs/bpmn.md, Loops and multi-instance
deploy: [results-so-far.bpmn]
steps:
  - start: { process: main, variables: { totals: [100, 200, 300] } }
  - expect: { status: completed, variables: { totals: [1, 3, 6] } }
