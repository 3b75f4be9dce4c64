name: an error from a non-interrupting event sub-process is caught by an error event sub-process beside it
why: docs/bpmn.md, Event sub-processes
deploy: [error-to-a-sibling.bpmn]
steps:
  - start: { process: main }
  - advance: PT2H
  - throw: { element: remind, code: Bounced }
  - advance: PT5H
  - expect: { active: [mend], terminated: { wait: 1, remind: 2, reminder: 2 } }
