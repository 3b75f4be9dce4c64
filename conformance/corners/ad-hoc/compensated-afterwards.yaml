name: the work done in an ad-hoc sub-process is undone like that of any other
why: docs/bpmn.md, Ad-hoc sub-processes
deploy: [compensated-afterwards.bpmn]
steps:
  - start: { process: main }
  - complete: { element: car }
  - complete: { element: hotel }
  - expect: { active: [undoHotel] }
  - complete: { element: undoHotel }
  - complete: { element: undoCar }
  - expect: { status: completed, completed: { undoBoat: 0 } }
