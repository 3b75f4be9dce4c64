name: a refund that fails parks, and goes on once its owner retries it
deploy: [../customer-refund.bpmn, ../refund-request.form, ../refund-review.form, ../bank-account.form, ../account-review.form]
steps:
  - start: { process: customer-refund, variables: { orderId: order-1, amount: 40, complaint: Arrived broken } }
  - complete: { element: approve-refund, variables: { approved: true } }
  - complete: { element: issue-credit-note }
  - fail: { element: refund-payment, message: The payment service did not answer. }
  - expect: { status: running, incidents: [refund-payment] }
  - resolve: { element: refund-payment }
  - complete: { element: refund-payment }
  - expect: { status: completed, completed: { issue-credit-note: 1, card-refunded: 1 } }
