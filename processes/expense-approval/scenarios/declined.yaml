name: a large claim goes to finance, which may decline it
deploy: [../expense-approval.bpmn, ../expense-policy.dmn, ../expense-claim.form, ../expense-review.form]
steps:
  - start: { process: expense-approval, variables: { employee: e-17, amount: 2500, category: travel, hasReceipt: true } }
  - complete: { element: review-claim, variables: { approved: false } }
  - expect: { sees: { element: explain-refusal, variables: { reason: Finance declined the claim. } } }
  - complete: { element: explain-refusal }
  - expect: { status: completed, completed: { pay-claim: 0 } }
