name: a scope whose flow has ended stays open to events while an event sub-process runs
why: docs/bpmn.md, Event sub-processes
deploy: [armed-while-one-runs.bpmn]
steps:
  - start: { process: main }
  - broadcast: { signal: ask }
  - complete: { element: wait }
  - broadcast: { signal: ask }
  - complete: { element: answer }
  - expect: { active: [answer] }
  - complete: { element: answer }
  - broadcast: { signal: ask }
  - expect: { status: completed, completed: { onAsk: 2 } }
