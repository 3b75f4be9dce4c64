name: if the card is closed, the money goes to an approved bank account
deploy: [../customer-refund.bpmn, ../refund-request.form, ../refund-review.form, ../bank-account.form, ../account-review.form]
steps:
  - start: { process: customer-refund, variables: { orderId: order-1, amount: 40, complaint: Arrived broken } }
  - complete: { element: approve-refund, variables: { approved: true } }
  - complete: { element: issue-credit-note }
  - throw: { element: refund-payment, code: CardClosed }
  - complete: { element: ask-for-account, variables: { accountHolder: c-4, iban: DE89370400440532013000 } }
  - complete: { element: approve-account, by: approver, groups: [finance], variables: { accountApproved: true } }
  - expect: { sees: { element: send-transfer, variables: { amount: 40, iban: DE89370400440532013000 } } }
  - complete: { element: send-transfer }
  - expect: { status: completed, completed: { transfer-sent: 1 } }
