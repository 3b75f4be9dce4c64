name: each customer has an instance, and one who cannot be billed does not stop the others
deploy: [../invoice-batch.bpmn, ../invoice-customer.bpmn]
steps:
  - start: { process: invoice-batch, variables: { month: 2029-12 } }
  - complete: { element: list-customers, variables: { customers: [c-1, c-2, c-3, c-4] } }
  - expect: { instances: { invoice-customer: 4 } }
  - expect: { process: invoice-customer, variables: { customer: c-1, month: 2029-12 }, absent: [customers] }
  - complete: { element: price-usage, where: { customer: c-4 }, variables: { amount: 0.2 } }
  - complete: { element: price-usage, where: { customer: c-3 }, variables: { amount: 0 } }
  - complete: { element: price-usage, where: { customer: c-2 }, variables: { amount: 55 } }
  - complete: { element: price-usage, where: { customer: c-1 }, variables: { amount: 0.1 } }
  - throw: { element: issue-invoice, where: { customer: c-2 }, code: NoAddress }
  - complete: { element: issue-invoice, where: { customer: c-4 } }
  - complete: { element: issue-invoice, where: { customer: c-1 } }
  - expect: { variables: { summary: { invoiced: 2, total: 0.3, unbillable: [c-2] } } }
  - complete: { element: send-summary }
  - expect: { status: completed }
