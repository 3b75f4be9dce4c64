name: with no bank account in 30 days, the customer keeps the credit
deploy: [../customer-refund.bpmn, ../refund-request.form, ../refund-review.form, ../bank-account.form, ../account-review.form]
steps:
  - start: { process: customer-refund, variables: { orderId: order-1, amount: 40, complaint: Arrived broken } }
  - complete: { element: approve-refund, variables: { approved: true } }
  - complete: { element: issue-credit-note }
  - throw: { element: refund-payment, code: CardClosed }
  - advance: P30D
  - expect: { status: completed, completed: { credit-kept: 1, send-transfer: 0 } }
