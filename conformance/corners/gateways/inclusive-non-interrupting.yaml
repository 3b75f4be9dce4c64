name: an inclusive join waits for a task whose non-interrupting boundary event has already reached it
why: docs/bpmn.md, Gateways and flows
deploy: [inclusive-non-interrupting.bpmn]
steps:
  - start: { process: main }
  - advance: PT1H
  - complete: { element: work }
  - expect: { active: [remind] }
  - complete: { element: remind }
  - expect: { active: [next], completed: { join: 1 } }
