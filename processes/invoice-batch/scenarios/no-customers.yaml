name: a month with no customers still has a summary
deploy: [../invoice-batch.bpmn, ../invoice-customer.bpmn]
steps:
  - start: { process: invoice-batch, variables: { month: 2029-12 } }
  - complete: { element: list-customers, variables: { customers: [] } }
  - expect: { active: [send-summary], variables: { summary: { invoiced: 0, total: 0, unbillable: [] } } }
