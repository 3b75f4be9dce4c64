name: an order that is dispatched in time completes, and nothing is undone
deploy: [../order-fulfilment.bpmn]
steps:
  - start: { process: order-fulfilment, variables: { orderId: order-1, total: 40 } }
  - complete: { element: reserve-stock, variables: { reservationId: reservation-1 } }
  - complete: { element: charge-card, variables: { chargeId: charge-1 } }
  - complete: { element: book-courier, variables: { trackingId: parcel-1 } }
  - complete: { element: send-confirmation }
  - publish: { message: order-dispatched, key: another-order }
  - advance: PT47H59M
  - expect: { active: [await-dispatch] }
  - publish: { message: order-dispatched, key: order-1 }
  - expect:
      status: completed
      completed: { order-dispatched: 1, refund-card: 0, release-stock: 0, chase-dispatch: 0 }
