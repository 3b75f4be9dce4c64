name: a small claim is paid without a review
deploy: [../expense-approval.bpmn, ../expense-policy.dmn, ../expense-claim.form, ../expense-review.form]
steps:
  - start: { process: expense-approval, variables: { employee: e-17, amount: 100, category: travel, hasReceipt: true } }
  - expect: { active: [pay-claim] }
  - complete: { element: pay-claim }
  - expect: { status: completed, completed: { claim-paid: 1, review-claim: 0 } }
