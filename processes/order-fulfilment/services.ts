/**
 * A service acts once for each key. Asked again under the same key, it gives its first answer. A call should give up well
 * within the diagram's `startToClose`, so that it is over before Millrace asks what became of it.
 */
export type Operation<Request, Answer = void> = (request: Request, idempotencyKey: string) => Promise<Answer>;

/** Undoes what was done under the key `undoes`. If nothing was, it succeeds, and that key is refused from then on. */
export type Undo = { orderId: string; undoes: string };

export type Booking = { trackingId: string };

/** The outside services that an order needs. Real ones would be called over the network. */
export interface Services {
  reserveStock: Operation<{ orderId: string }, { reservationId: string }>;
  releaseStock: Operation<Undo>;
  chargeCard: Operation<{ orderId: string; total: number; card?: string }, { chargeId: string } | { declined: string }>;
  refundCard: Operation<Undo>;
  bookCourier: Operation<{ orderId: string; address?: string }, Booking | { refused: string }>;
  /** Only looks: it gives the booking that was made under the key, if there is one. */
  findBooking: Operation<{ orderId: string }, Booking | undefined>;
  sendConfirmation: Operation<{ orderId: string; trackingId: string }>;
  sendApology: Operation<{ orderId: string }>;
}
