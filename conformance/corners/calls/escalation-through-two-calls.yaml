name: a non-interrupting escalation passes a caller that does not catch it, brings its variables, and lets all go on
why: docs/bpmn.md, Call activities
deploy: [escalation-through-two-calls.bpmn]
steps:
  - start: { process: main }
  - expect: { active: [outer, chase], variables: { days: 3 } }
  - expect: { process: leaf, active: [work], completed: { warn: 1 } }
  - complete: { element: work }
  - expect: { active: [chase], completed: { outer: 1 } }
