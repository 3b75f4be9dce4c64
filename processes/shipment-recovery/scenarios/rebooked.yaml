name: the carrier accepts overnight, a dispatcher approves, and the slot is reserved
deploy: [../shipment-recovery.bpmn]
steps:
  - start: { process: shipment-recovery, variables: { shipmentId: s-1, missedAt: '2030-01-01T00:00:00Z' } }
  - complete: { element: propose-appointment, variables: { appointment: '2030-01-03T09:00:00Z' } }
  - complete: { element: ask-carrier }
  - advance: PT14H
  - publish: { message: carrier-answered, key: s-1, variables: { accepted: true } }
  - complete: { element: approve-appointment, variables: { approved: true } }
  - expect:
      sees: { element: reserve-slot, variables: { appointment: '2030-01-03T09:00:00Z' } }
  - complete: { element: reserve-slot, variables: { reservationId: slot-1 } }
  - complete: { element: tell-consignee }
  - expect: { status: completed, completed: { shipment-rebooked: 1, propose-appointment: 1, open-case: 0 } }
