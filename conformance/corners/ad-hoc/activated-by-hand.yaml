name: a step that is activated twice runs twice, and each run fails and is resolved on its own
why: docs/bpmn.md, Ad-hoc sub-processes
deploy: [activated-by-hand.bpmn]
steps:
  - start: { process: p }
  - activate: { element: ask }
  - activate: { element: ask }
  - fail: { element: ask, nth: 2, retryable: true }
  - expect: { active: [ask, ask], incidents: [] }
  - advance: PT1S
  - fail: { element: ask, nth: 2, retryable: true }
  - fail: { element: ask }
  - expect: { incidents: [ask, ask] }
  - resolve: { element: ask, nth: 2, action: throw, code: Refused }
  - resolve: { element: ask, action: complete, variables: { answer: 7 } }
  - expect: { status: running, completed: { ask: 1, refused: 1 }, variables: { answer: 7 } }
  - cancel: {}
  - expect: { status: canceled }
