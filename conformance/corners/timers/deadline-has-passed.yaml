name: a computed duration that is negative is due at once
why: docs/bpmn.md, Timers
deploy: [deadline-has-passed.bpmn]
steps:
  - start: { process: main, variables: { deadline: '2029-12-31T00:00:00Z' } }
  - expect: { status: completed }
  - start: { process: main, variables: { deadline: '2030-01-01T02:00:00Z' } }
  - advance: PT1H59M
  - expect: { process: main, nth: 2, active: [due] }
  - advance: PT1M
  - expect: { process: main, nth: 2, status: completed }
