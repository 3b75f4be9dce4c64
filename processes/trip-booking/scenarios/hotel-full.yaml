name: a full hotel cancels the flight, and nothing else
deploy: [../trip-booking.bpmn]
steps:
  - start: { process: trip-booking, variables: { traveller: t-4, destination: Lisbon } }
  - complete: { element: book-flight, variables: { flight: { reference: F1, price: 180 } } }
  - throw: { element: book-hotel, code: Refused, variables: { reason: The hotel is full. } }
  - expect: { active: [cancel-flight] }
  - complete: { element: cancel-flight }
  - expect: { sees: { element: send-apology, variables: { reason: The hotel is full. } } }
  - complete: { element: send-apology }
  - expect: { status: completed, completed: { cancel-hotel: 0, charge-traveller: 0 }, terminated: { book-trip: 1 } }
