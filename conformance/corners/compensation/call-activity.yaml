name: a call activity is undone by its own handler, and never by those in the called process
why: docs/bpmn.md, Compensation
deploy: [call-activity.bpmn]
steps:
  - start: { process: main }
  - complete: { element: charge, variables: { chargeId: c1 } }
  - expect: { active: [undoPay], sees: { element: undoPay, variables: { chargeId: c1 } } }
  - complete: { element: undoPay }
  - expect: { status: completed }
  - expect: { process: payment, status: completed, completed: { undoCharge: 0 } }
