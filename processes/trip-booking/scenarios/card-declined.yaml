name: a declined card cancels the hotel, and then the flight
deploy: [../trip-booking.bpmn]
steps:
  - start: { process: trip-booking, variables: { traveller: t-4, destination: Lisbon } }
  - complete: { element: book-flight, variables: { flight: { reference: F1, price: 180 } } }
  - complete: { element: book-hotel, variables: { hotel: { reference: H1, price: 320 } } }
  - throw: { element: charge-traveller, code: Refused, variables: { reason: The card was declined. } }
  - expect: { active: [cancel-hotel] }
  - complete: { element: cancel-hotel }
  - complete: { element: cancel-flight }
  - complete: { element: send-apology }
  - expect: { status: completed, order: [cancel-hotel, cancel-flight, trip-cancelled, nothing-booked] }
