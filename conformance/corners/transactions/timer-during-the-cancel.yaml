name: a timer on a transaction still ends it while its work is being undone
why: docs/bpmn.md, Transactions
deploy: [timer-during-the-cancel.bpmn]
steps:
  - start: { process: main }
  - complete: { element: book }
  - fail: { element: undoBook }
  - advance: P1D
  - expect: { active: [byHand], incidents: [], completed: { cancelled: 0 }, terminated: { undoBook: 1 } }
