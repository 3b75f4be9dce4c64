import type { Booking, Operation, Services, Undo } from './services.ts';

/** The card that the bank declines. */
export const DECLINED_CARD = 'declined';
/** The card that is charged, but whose first answer is lost on the way back. */
export const FLAKY_CARD = 'flaky';
/** The address that no courier goes to. */
export const REMOTE_ADDRESS = 'the moon';

/** Something that a service really did, as its own books would show it. */
export interface Effect {
  orderId: string;
  /** `voided` is an undo that found nothing to undo. */
  what: 'reserved' | 'released' | 'charged' | 'refunded' | 'voided' | 'booked' | 'confirmed' | 'apologised';
  key: string;
  undoes?: string;
}

const idOf = (kind: string, key: string): string => `${kind}-${key.slice(0, 10)}`;

/** Services that live in memory and honour idempotency keys. `onEffect` hears of each thing that they do. */
export function createFakeServices(onEffect: (effect: Effect) => void = () => undefined): Services {
  const usedKeys = new Set<string>();
  const undoneKeys = new Set<string>();
  const lostAnswers = new Set<string>();
  const bookings = new Map<string, Booking>();

  function record(effect: Effect): void {
    usedKeys.add(effect.key);
    onEffect(effect);
  }

  function oncePerKey<Request, Answer>(act: (request: Request, key: string) => Answer): Operation<Request, Answer> {
    const answers = new Map<string, { answer: Answer }>();
    return async (request, key) => {
      // A request that was held up on its way must not act after its own undo.
      if (undoneKeys.has(key)) throw new Error('This operation has been undone.');
      const first = answers.get(key) ?? { answer: act(request, key) };
      answers.set(key, first);
      return first.answer;
    };
  }

  const undo = (what: 'released' | 'refunded'): Operation<Undo> =>
    oncePerKey(({ orderId, undoes }, key) => {
      undoneKeys.add(undoes);
      record({ orderId, what: usedKeys.has(undoes) ? what : 'voided', key, undoes });
    });

  const charge: Services['chargeCard'] = oncePerKey(({ orderId, card }, key) => {
    if (card === DECLINED_CARD) return { declined: 'The bank declined the card.' };
    record({ orderId, what: 'charged', key });
    return { chargeId: idOf('charge', key) };
  });

  return {
    reserveStock: oncePerKey(({ orderId }, key) => {
      record({ orderId, what: 'reserved', key });
      return { reservationId: idOf('reservation', key) };
    }),
    releaseStock: undo('released'),
    async chargeCard(request, key) {
      const answer = await charge(request, key);
      if (request.card !== FLAKY_CARD || lostAnswers.has(key)) return answer;
      lostAnswers.add(key);
      throw new Error('The payment service did not answer in time.');
    },
    refundCard: undo('refunded'),
    bookCourier: oncePerKey(({ orderId, address }, key) => {
      if (address === REMOTE_ADDRESS) return { refused: `No courier delivers to ${address}.` };
      const booking = { trackingId: idOf('parcel', key) };
      bookings.set(key, booking);
      record({ orderId, what: 'booked', key });
      return booking;
    }),
    findBooking: async (_request, key) => bookings.get(key),
    sendConfirmation: oncePerKey(({ orderId }, key) => record({ orderId, what: 'confirmed', key })),
    sendApology: oncePerKey(({ orderId }, key) => record({ orderId, what: 'apologised', key })),
  };
}
