name: a reminder leaves a multi-instance running, and an interruption leaves its output collection unset
why: docs/bpmn.md, Loops and multi-instance
deploy: [interrupted-gives-no-results.bpmn]
steps:
  - start: { process: main, variables: { key: k } }
  - complete: { element: ask, variables: { result: 1 } }
  - advance: PT2H
  - expect: { active: [ask, ask], completed: { remind: 2 } }
  - publish: { message: stop, key: k }
  - advance: PT2H
  - expect: { active: [next], terminated: { ask: 2 }, completed: { remind: 2 }, absent: [answers] }
