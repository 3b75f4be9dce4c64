import { JobFailure } from '@millrace/sdk';
import { refundHandlers } from '../customer-refund/workers.ts';
import { expenseHandlers } from '../expense-approval/workers.ts';
import { createFakeServices } from '../order-fulfilment/fake-services.ts';
import { orderHandlers } from '../order-fulfilment/workers.ts';
import { CUT_OFF_CARD, OUTAGE_ADDRESS } from './shop.ts';

/** The order whose card has been closed. */
export const CLOSED_CARD_ORDER = 'order-0952';
/** The order whose refund meets an outage. It is over by the time that someone retries. */
export const OUTAGE_ORDER = 'order-0968';

const ATTEMPTS_IN_OUTAGE = 3;

/** An id that comes from the key is the same at every attempt. */
const idOf = (kind: string, key: string): string => `${kind}-${key.slice(0, 10)}`;

const refunds = refundHandlers({
  issueCreditNote: async (_refund, key) => ({ creditNote: idOf('credit', key) }),
  refundCard: async ({ orderId }, key) =>
    orderId === CLOSED_CARD_ORDER ? { closed: 'The bank has closed this card.' } : { refundId: idOf('refund', key) },
  transfer: async (_refund, key) => ({ refundId: idOf('transfer', key) }),
});

export const demoRefundHandlers: typeof refunds = {
  ...refunds,
  'refund-payment': (job) => {
    if (job.variables.orderId === OUTAGE_ORDER && job.attempt <= ATTEMPTS_IN_OUTAGE) {
      throw new Error('The payment service did not answer in time.');
    }
    return refunds['refund-payment']?.(job);
  },
};

const orders = orderHandlers(createFakeServices());

/** These failures park at once, so that the cockpit has them when it opens. A retry mends each. */
export const demoOrderHandlers: typeof orders = {
  ...orders,
  'charge-card': async (job) => {
    const charge = await orders['charge-card']?.(job);
    if (job.variables.card !== CUT_OFF_CARD || job.attempt > 1) return charge;
    throw new JobFailure('The connection to the bank broke before its answer.', {
      retryable: false,
      effect: 'unknown',
    });
  },
  'book-courier': (job) => {
    if (job.variables.address !== OUTAGE_ADDRESS || job.attempt > 1) return orders['book-courier']?.(job);
    throw new JobFailure('503 from the carrier', { retryable: false, effect: 'absent' });
  },
};

export const demoExpenseHandlers: ReturnType<typeof expenseHandlers> = expenseHandlers({
  pay: async (_employee, _amount, key) => ({ paymentId: idOf('payment', key) }),
  notify: async () => undefined,
});
