name: nothing is reserved if no dispatcher decides within 8 hours
deploy: [../shipment-recovery.bpmn]
steps:
  - start: { process: shipment-recovery, variables: { shipmentId: s-1, missedAt: '2030-01-01T00:00:00Z' } }
  - complete: { element: propose-appointment, variables: { appointment: '2030-01-03T09:00:00Z' } }
  - complete: { element: ask-carrier }
  - publish: { message: carrier-answered, key: s-1, variables: { accepted: true } }
  - advance: PT8H
  - complete: { element: open-case }
  - expect: { status: completed, completed: { shipment-handed-over: 1, reserve-slot: 0 } }
