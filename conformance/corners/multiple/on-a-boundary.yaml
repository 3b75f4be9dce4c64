name: a non-interrupting multiple event fires for every trigger, and a parallel one fires once
why: docs/bpmn.md, Multiple events
deploy: [on-a-boundary.bpmn]
steps:
  - start: { process: main }
  - broadcast: { signal: a }
  - broadcast: { signal: a }
  - expect: { completed: { any: 2, every: 0 } }
  - broadcast: { signal: b }
  - broadcast: { signal: a }
  - broadcast: { signal: b }
  - expect: { active: [wait], completed: { any: 5, every: 1 } }
