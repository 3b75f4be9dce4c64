name: a trip is booked, paid for and confirmed
deploy: [../trip-booking.bpmn]
steps:
  - start: { process: trip-booking, variables: { traveller: t-4, destination: Lisbon } }
  - complete: { element: book-flight, variables: { flight: { reference: F1, price: 180 } } }
  - complete: { element: book-hotel, variables: { hotel: { reference: H1, price: 320 } } }
  - complete: { element: charge-traveller }
  - complete: { element: send-itinerary }
  - expect: { status: completed, completed: { book-trip: 1, trip-booked: 1 } }
