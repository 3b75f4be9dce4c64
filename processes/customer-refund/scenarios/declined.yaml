name: a declined refund moves no money
deploy: [../customer-refund.bpmn, ../refund-request.form, ../refund-review.form, ../bank-account.form, ../account-review.form]
steps:
  - start: { process: customer-refund, variables: { orderId: order-1, amount: 40, complaint: Arrived broken } }
  - complete: { element: approve-refund, variables: { approved: false } }
  - expect: { status: completed, completed: { refund-declined: 1, issue-credit-note: 0 } }
