name: a called job's error reaches the caller's event sub-process with its variables, and ends the other calls
why: docs/bpmn.md, Call activities
deploy: [error-to-an-event-sub-process.bpmn]
steps:
  - start: { process: main }
  - throw: { element: work, code: Broken, where: { item: 2 }, variables: { why: rust } }
  - expect: { active: [mend], variables: { why: rust }, terminated: { each: 2 } }
  - expect: { process: leaf, status: terminated }
  - expect: { process: leaf, nth: 2, status: terminated, terminated: { work: 1 } }
