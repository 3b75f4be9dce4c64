name: a declined card releases the stock, and there is nothing to refund
deploy: [../order-fulfilment.bpmn]
steps:
  - start: { process: order-fulfilment, variables: { orderId: order-1, total: 40 } }
  - complete: { element: reserve-stock, variables: { reservationId: reservation-1 } }
  - throw: { element: charge-card, code: CardDeclined }
  - expect:
      active: [release-stock]
      sees: { element: release-stock, variables: { reservationId: reservation-1 } }
  - complete: { element: release-stock }
  - expect:
      status: completed
      completed: { order-cancelled: 1, refund-card: 0, book-courier: 0 }
