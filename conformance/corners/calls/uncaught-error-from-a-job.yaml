name: a called job's error that no caller catches is an incident on that job, which can run again
why: docs/bpmn.md, Call activities
deploy: [uncaught-error-from-a-job.bpmn]
steps:
  - start: { process: main }
  - throw: { element: work, code: Broken }
  - expect: { active: [outer], incidents: [] }
  - expect: { process: leaf, incidents: [work] }
  - resolve: { element: work }
  - complete: { element: work }
  - expect: { status: completed, completed: { end: 1 } }
