name: millrace:concurrency starts an iteration whenever one ends
why: docs/bpmn.md, Loops and multi-instance
deploy: [sliding-window.bpmn]
steps:
  - start: { process: main, variables: { width: 2 } }
  - expect: { active: [send, send] }
  - complete: { element: send, where: { item: 2 }, variables: { result: b } }
  - complete: { element: send, where: { item: 3 }, variables: { result: c } }
  - expect: { active: [send, send] }
  - complete: { element: send, where: { item: 4 }, variables: { result: d } }
  - complete: { element: send, variables: { result: a } }
  - expect: { status: completed, variables: { results: [a, b, c, d] } }
