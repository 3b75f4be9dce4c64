name: a cron start event fires on the days that it names
why: docs/bpmn.md, Timers
deploy: [cron-on-weekdays.bpmn]
clock: 2030-01-04T00:00:00Z
steps:
  - advance: PT8H59M
  - expect: { instances: { main: 0 } }
  - advance: P4D
  - expect: { instances: { main: 2 }, variables: { day: Friday } }
  - expect: { process: main, nth: 2, variables: { day: Monday } }
