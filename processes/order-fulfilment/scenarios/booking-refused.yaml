name: a refused booking refunds the card, and only then releases the stock
deploy: [../order-fulfilment.bpmn]
steps:
  - start: { process: order-fulfilment, variables: { orderId: order-1, total: 40 } }
  - complete: { element: reserve-stock, variables: { reservationId: reservation-1 } }
  - complete: { element: charge-card, variables: { chargeId: charge-1 } }
  - throw: { element: book-courier, code: BookingRefused }
  - expect:
      active: [refund-card]
      sees: { element: refund-card, variables: { chargeId: charge-1 } }
  - complete: { element: refund-card }
  - expect: { active: [release-stock] }
  - complete: { element: release-stock }
  - expect:
      status: completed
      order: [refund-card, release-stock, order-cancelled]
      completed: { send-confirmation: 0 }
