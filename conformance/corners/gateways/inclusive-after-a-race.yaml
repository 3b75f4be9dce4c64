name: an inclusive join fires when an event-based gateway sends the token that it waits for elsewhere
why: docs/bpmn.md, Gateways and flows
deploy: [inclusive-after-a-race.bpmn]
steps:
  - start: { process: main }
  - complete: { element: work }
  - expect: { active: [race] }
  - advance: PT1H
  - expect: { active: [chase, next] }
