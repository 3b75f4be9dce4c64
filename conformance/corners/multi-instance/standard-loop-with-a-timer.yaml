name: a timer spans all rounds of a standard loop, whose faulty condition is an incident between rounds
why: docs/bpmn.md, Loops and multi-instance
deploy: [standard-loop-with-a-timer.bpmn]
steps:
  - start: { process: main }
  - advance: PT40M
  - complete: { element: poll }
  - expect: { incidents: [poll], completed: { poll: 1 } }
  - set: { variables: { pending: true } }
  - resolve: { element: poll }
  - expect: { sees: { element: poll, variables: { loopCounter: 2 } } }
  - advance: PT20M
  - expect: { status: completed, completed: { gaveUp: 1 }, terminated: { poll: 1 } }
