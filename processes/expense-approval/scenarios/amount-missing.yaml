name: a claim with no amount parks until it has one
deploy: [../expense-approval.bpmn, ../expense-policy.dmn, ../expense-claim.form, ../expense-review.form]
steps:
  - start: { process: expense-approval, variables: { employee: e-17, category: travel } }
  - expect: { incidents: [apply-policy] }
  - set: { variables: { amount: 0 } }
  - resolve: { element: apply-policy }
  - expect: { sees: { element: explain-refusal, variables: { reason: The amount must be above zero. } } }
