name: no money goes to an account that is declined
deploy: [../customer-refund.bpmn, ../refund-request.form, ../refund-review.form, ../bank-account.form, ../account-review.form]
steps:
  - start: { process: customer-refund, variables: { orderId: order-1, amount: 40, complaint: Arrived broken } }
  - complete: { element: approve-refund, variables: { approved: true } }
  - complete: { element: issue-credit-note }
  - throw: { element: refund-payment, code: CardClosed }
  - complete: { element: ask-for-account, variables: { accountHolder: c-4, iban: DE89370400440532013000 } }
  - complete: { element: approve-account, by: approver, groups: [finance], variables: { accountApproved: false } }
  - expect: { status: completed, completed: { credit-kept: 1, send-transfer: 0 } }
