/** A shipment, and when it missed its appointment. Times are RFC 3339. */
export type Shipment = { shipmentId: string; missedAt: string };
export type Slot = { shipmentId: string; appointment: string };
export type Reservation = { reservationId: string };

/** The outside services. One that takes a key acts once for it, and gives its first answer again. */
export interface Services {
  /** A language model. It takes no key: each call costs, and may answer differently. */
  askModel(prompt: string): Promise<string>;
  /** The carrier answers later, with the message `carrier-answered`. */
  askCarrier(slot: Slot, idempotencyKey: string): Promise<void>;
  reserveSlot(slot: Slot, idempotencyKey: string): Promise<Reservation | { taken: string }>;
  findReservation(idempotencyKey: string): Promise<Reservation | undefined>;
  tellConsignee(slot: Slot, idempotencyKey: string): Promise<void>;
  openCase(slot: Slot, idempotencyKey: string): Promise<void>;
}
