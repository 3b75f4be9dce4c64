name: a failure parks one customer, and the batch waits for that one only
deploy: [../invoice-batch.bpmn, ../invoice-customer.bpmn]
steps:
  - start: { process: invoice-batch, variables: { month: 2029-12 } }
  - complete: { element: list-customers, variables: { customers: [c-1, c-2] } }
  - fail: { element: price-usage, where: { customer: c-1 }, message: The meter readings are missing. }
  - complete: { element: price-usage, variables: { amount: 0 } }
  - expect: { active: [invoice-each], incidents: [], completed: { invoice-each: 1 } }
  - resolve: { element: price-usage }
  - complete: { element: price-usage, variables: { amount: 0 } }
  - expect: { active: [send-summary] }
