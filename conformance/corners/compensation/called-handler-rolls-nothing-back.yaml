name: a handler that is a call gives back what the called processes set, and not the old values that they were given
why: docs/bpmn.md, Compensation
deploy: [called-handler-rolls-nothing-back.bpmn]
steps:
  - start: { process: main }
  - complete: { element: book, variables: { total: 10, seat: held } }
  - complete: { element: raise, variables: { total: 25, seat: paid } }
  - complete: { element: release, where: { total: 10 }, variables: { seat: held, note: freed } }
  - expect: { status: completed, variables: { total: 25, seat: held, note: freed } }
