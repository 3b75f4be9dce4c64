name: an ad-hoc sub-process runs the named elements and their flows, and gathers a result from each path
why: docs/bpmn.md, Ad-hoc sub-processes
deploy: [runs-what-is-named.bpmn]
steps:
  - start: { process: main, variables: { wanted: [sample, scan] } }
  - expect: { active: [sample, scan] }
  - complete: { element: sample }
  - complete: { element: scan, variables: { finding: clear } }
  - expect: { active: [analyse] }
  - complete: { element: analyse, variables: { finding: low } }
  - expect: { status: completed, completed: { checks: 1, interview: 0 }, variables: { findings: [clear, low] } }
