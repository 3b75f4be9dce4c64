name: a result goes to the nearest of several scopes that has its name, and each mapping lifts it by one
why: docs/bpmn.md, Variables
deploy: [nested-scopes.bpmn]
steps:
  - start: { process: main, variables: { x: 0 } }
  - expect: { sees: { element: work, variables: { x: 2, y: 1 } } }
  - complete: { element: work, variables: { x: 7, y: 8, z: 9 } }
  - expect: { status: completed, variables: { x: 0, z: 9, fromInner: 7, fromOuter: [1, 8] }, absent: [y] }
