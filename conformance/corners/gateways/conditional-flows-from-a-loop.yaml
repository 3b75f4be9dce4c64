name: the flows out of a multi-instance are judged once, and none being true is an incident that keeps its result
why: docs/bpmn.md, Gateways and flows
deploy: [conditional-flows-from-a-loop.bpmn]
steps:
  - start: { process: main, variables: { least: 10 } }
  - expect: { incidents: [double], variables: { results: [2, 4] } }
  - set: { variables: { least: 5 } }
  - resolve: { element: double }
  - expect: { active: [next], completed: { double: 2 } }
