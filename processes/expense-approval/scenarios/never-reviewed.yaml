name: reviewers are reminded twice, and after a week the claim lapses
deploy: [../expense-approval.bpmn, ../expense-policy.dmn, ../expense-claim.form, ../expense-review.form]
steps:
  - start: { process: expense-approval, variables: { employee: e-17, amount: 400, category: travel, hasReceipt: true } }
  - advance: P2D
  - complete: { element: remind-reviewers }
  - advance: P2D
  - complete: { element: remind-reviewers }
  - advance: P3D
  - expect:
      terminated: { review-claim: 1 }
      sees: { element: explain-refusal, variables: { reason: Nobody reviewed the claim within seven days. } }
  - complete: { element: explain-refusal }
  - expect: { status: completed, completed: { remind-reviewers: 2, claim-refused: 1 } }
