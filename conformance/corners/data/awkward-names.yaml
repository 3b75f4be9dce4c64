name: names that mean something in JavaScript are as good as any other
why: docs/bpmn.md, Variables
deploy: [awkward-names.bpmn]
steps:
  - start: { process: main, variables: { __proto__: { a: 1 } } }
  - expect: { sees: { element: constructor, variables: { toString: { __proto__: { a: 1 } } } }, absent: [constructor] }
  - complete: { element: constructor, variables: { hasOwnProperty: 1 } }
  - complete: { element: __proto__, variables: { result: 2 } }
  - expect: { status: completed, completed: { __proto__: 1 }, variables: { __proto__: { a: 1 }, hasOwnProperty: 1, valueOf: [2] } }
