import { BpmnError, type JobHandlers } from '@millrace/sdk';

export type Booking = { reference: string; price: number };
export type Refusal = { refused: string };

/** A job may run more than once, so each call gets a key that is the same every time. */
export interface Supplier {
  book(destination: string, idempotencyKey: string): Promise<Booking | Refusal>;
  cancel(reference: string, idempotencyKey: string): Promise<void>;
}

export interface TripServices {
  flights: Supplier;
  hotels: Supplier;
  charge(traveller: string, amount: number, idempotencyKey: string): Promise<{ chargeId: string } | Refusal>;
  notify(traveller: string, text: string, idempotencyKey: string): Promise<void>;
}

/** Each booking is there from the step that makes it onwards, and `reason` after a refusal. */
type Trip = { traveller: string; destination: string; flight: Booking; hotel: Booking; reason: string };

const isRefusal = (answer: object): answer is Refusal => 'refused' in answer;

/** A refusal is an answer that the diagram deals with. Any other failure is simply tried again. */
async function accepted<Answer extends object>(request: Promise<Answer | Refusal>): Promise<Answer> {
  const answer = await request;
  if (isRefusal(answer)) throw new BpmnError('Refused', { variables: { reason: answer.refused } });
  return answer;
}

export function tripHandlers(services: TripServices): JobHandlers<Trip> {
  const { flights, hotels } = services;
  return {
    'book-flight': async ({ variables, operationKey }) => ({
      flight: await accepted(flights.book(variables.destination, operationKey)),
    }),
    'cancel-flight': ({ variables, operationKey }) => flights.cancel(variables.flight.reference, operationKey),

    'book-hotel': async ({ variables, operationKey }) => ({
      hotel: await accepted(hotels.book(variables.destination, operationKey)),
    }),
    'cancel-hotel': ({ variables, operationKey }) => hotels.cancel(variables.hotel.reference, operationKey),

    'charge-traveller': ({ variables: { traveller, flight, hotel }, operationKey }) =>
      accepted(services.charge(traveller, flight.price + hotel.price, operationKey)),

    'send-itinerary': ({ variables: { traveller, flight, hotel }, operationKey }) =>
      services.notify(traveller, `Booked: flight ${flight.reference}, hotel ${hotel.reference}.`, operationKey),

    'send-apology': ({ variables: { traveller, reason }, operationKey }) =>
      services.notify(traveller, `Your trip could not be booked. ${reason}`, operationKey),
  };
}
