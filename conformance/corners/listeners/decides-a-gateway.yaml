name: a start listener's variables are local to its gateway, whose conditions read them
why: docs/bpmn.md, Execution listeners
deploy: [decides-a-gateway.bpmn]
steps:
  - start: { process: main }
  - complete: { element: choice, variables: { score: 9 } }
  - expect: { status: completed, completed: { yes: 1 }, absent: [score] }
