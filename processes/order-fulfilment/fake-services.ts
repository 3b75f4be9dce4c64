import type { Operation, Services } from './services.ts';

/** The card that the bank declines. */
export const DECLINED_CARD = 'declined';
/** The card that is charged, but whose first answer is lost on the way back. */
export const FLAKY_CARD = 'flaky';
/** The address that no courier goes to. */
export const REMOTE_ADDRESS = 'the moon';

/** Something that a service really did, as its own books would show it. */
export interface Effect {
  orderId: string;
  what: 'reserved' | 'released' | 'charged' | 'refunded' | 'booked' | 'confirmed';
}

/** Services that live in memory and honour idempotency keys. `onEffect` hears of each thing that they do. */
export function createFakeServices(onEffect: (effect: Effect) => void = () => undefined): Services {
  function oncePerKey<Request, Answer>(act: (request: Request, id: string) => Answer): Operation<Request, Answer> {
    const answers = new Map<string, { answer: Answer }>();
    return async (request, idempotencyKey) => {
      const first = answers.get(idempotencyKey) ?? { answer: act(request, idempotencyKey.slice(0, 10)) };
      answers.set(idempotencyKey, first);
      return first.answer;
    };
  }

  const charge: Services['chargeCard'] = oncePerKey(({ orderId, card }, id) => {
    if (card === DECLINED_CARD) return { declined: 'The bank declined the card.' };
    onEffect({ orderId, what: 'charged' });
    return { chargeId: `charge-${id}` };
  });
  const lostAnswers = new Set<string>();

  return {
    reserveStock: oncePerKey(({ orderId }, id) => {
      onEffect({ orderId, what: 'reserved' });
      return { reservationId: `reservation-${id}` };
    }),
    releaseStock: oncePerKey(({ orderId }) => onEffect({ orderId, what: 'released' })),
    async chargeCard(request, idempotencyKey) {
      const answer = await charge(request, idempotencyKey);
      if (request.card !== FLAKY_CARD || lostAnswers.has(idempotencyKey)) return answer;
      lostAnswers.add(idempotencyKey);
      throw new Error('The payment service did not answer in time.');
    },
    refundCard: oncePerKey(({ orderId }) => onEffect({ orderId, what: 'refunded' })),
    bookCourier: oncePerKey(({ orderId, address }, id) => {
      if (address === REMOTE_ADDRESS) return { refused: `No courier delivers to ${address}.` };
      onEffect({ orderId, what: 'booked' });
      return { trackingId: `parcel-${id}` };
    }),
    sendConfirmation: oncePerKey(({ orderId }) => onEffect({ orderId, what: 'confirmed' })),
  };
}
