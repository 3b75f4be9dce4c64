name: start listeners run after the input mappings, and end listeners after the output mappings
why: docs/bpmn.md, Execution listeners
deploy: [around-a-task.bpmn]
steps:
  - start: { process: main, variables: { total: 40 } }
  - expect: { active: [charge], sees: { element: charge, variables: { amount: 40 } } }
  - complete: { element: charge, variables: { token: t1 } }
  - complete: { element: charge }
  - expect: { sees: { element: charge, variables: { token: t1 } }, absent: [token] }
  - complete: { element: charge, variables: { id: r1 } }
  - expect: { active: [charge], completed: { charge: 0 }, variables: { receipt: r1 } }
  - complete: { element: charge, variables: { audited: true } }
  - expect: { active: [next], completed: { charge: 1 }, variables: { audited: true }, absent: [token, id] }
