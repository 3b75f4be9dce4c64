name: an order that is not dispatched within 48 hours goes to a person, and after 3 more days the customer is told
deploy: [../order-fulfilment.bpmn]
steps:
  - start: { process: order-fulfilment, variables: { orderId: order-1, total: 40 } }
  - complete: { element: reserve-stock, variables: { reservationId: reservation-1 } }
  - complete: { element: charge-card, variables: { chargeId: charge-1 } }
  - complete: { element: book-courier, variables: { trackingId: parcel-1 } }
  - complete: { element: send-confirmation }
  - advance: PT48H
  - expect: { active: [chase-dispatch], terminated: { await-dispatch: 1 } }
  - advance: P3D
  - complete: { element: send-apology }
  - expect: { active: [chase-dispatch] }
  - complete: { element: chase-dispatch }
  - expect:
      status: completed
      completed: { order-chased: 1, order-dispatched: 0, refund-card: 0 }
