name: a refund that nobody decides lapses after 30 days
deploy: [../customer-refund.bpmn, ../refund-request.form, ../refund-review.form, ../bank-account.form, ../account-review.form]
steps:
  - start: { process: customer-refund, variables: { orderId: order-1, amount: 40, complaint: Arrived broken } }
  - advance: P30D
  - expect: { status: completed, completed: { refund-lapsed: 1, issue-credit-note: 0 } }
