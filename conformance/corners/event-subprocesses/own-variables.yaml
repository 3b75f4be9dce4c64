name: each run of an event sub-process keeps the message variables that it declares
why: docs/bpmn.md, Event sub-processes
deploy: [own-variables.bpmn]
steps:
  - start: { process: main, variables: { key: k } }
  - publish: { message: note, key: k, variables: { text: one, sender: a } }
  - publish: { message: note, key: k, variables: { text: two, sender: b } }
  - complete: { element: file, where: { text: one } }
  - complete: { element: file, where: { text: two } }
  - expect: { active: [wait], variables: { sender: b }, absent: [text] }
