name: a claim of over 25 with no receipt is refused
deploy: [../expense-approval.bpmn, ../expense-policy.dmn, ../expense-claim.form, ../expense-review.form]
steps:
  - start: { process: expense-approval, variables: { employee: e-17, amount: 25.01, category: travel } }
  - expect: { sees: { element: explain-refusal, variables: { reason: A claim of over 25 needs a receipt. } } }
  - complete: { element: explain-refusal }
  - expect: { status: completed, completed: { claim-refused: 1 } }
