name: entertainment goes to a manager however small it is, and is paid once approved
deploy: [../expense-approval.bpmn, ../expense-policy.dmn, ../expense-claim.form, ../expense-review.form]
steps:
  - start: { process: expense-approval, variables: { employee: e-17, amount: 20, category: entertainment } }
  - expect:
      active: [review-claim]
      variables: { policy: { route: review, reviewers: managers, reason: A manager declined the claim. } }
  - complete: { element: review-claim, variables: { approved: true } }
  - complete: { element: pay-claim }
  - expect: { status: completed, completed: { claim-paid: 1 } }
