/** A service acts once for each key. Asked again under the same key, it gives its first answer. */
export type Operation<Request, Answer = void> = (request: Request, idempotencyKey: string) => Promise<Answer>;

/** The outside services that an order needs. Real ones would be called over the network. */
export interface Services {
  reserveStock: Operation<{ orderId: string }, { reservationId: string }>;
  releaseStock: Operation<{ orderId: string; reservationId: string }>;
  chargeCard: Operation<{ orderId: string; total: number; card?: string }, { chargeId: string } | { declined: string }>;
  refundCard: Operation<{ orderId: string; chargeId: string }>;
  bookCourier: Operation<{ orderId: string; address?: string }, { trackingId: string } | { refused: string }>;
  sendConfirmation: Operation<{ orderId: string; trackingId: string }>;
}
