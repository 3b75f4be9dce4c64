import { BpmnError, JobFailure, type Job, type JobHandlers, type StatusResult } from '@millrace/sdk';
import type { Services, Undo } from './services.ts';

/** What an order is started with. With no card or address, the customer's usual one is used. */
export type Order = { orderId: string; total: number; card?: string; address?: string };

/** The tracking id is there from the booking onwards. */
type OrderVariables = Order & { trackingId: string };

/** Trying again would not mend an order, so it parks at once, before anything is reserved. */
function checkOrder({ orderId, total }: Partial<Order>): void {
  if (typeof orderId === 'string' && orderId !== '' && typeof total === 'number' && total > 0) return;
  const message =
    'An order needs an orderId and a total above 0, as in {"orderId":"order-1","total":40}. Set them and retry.';
  throw new JobFailure(message, { errorType: 'InvalidOrder', retryable: false });
}

/** A step that was interrupted has returned no id, so it is undone by its key. */
function undoOf({ type, variables: { orderId }, compensates }: Job<Order>): Undo {
  if (compensates) return { orderId, undoes: compensates };
  throw new JobFailure(`"${type}" has no step to undo. Use it only as a compensation handler.`, { retryable: false });
}

/** A job may run more than once, so every call passes on its `operationKey`, which is the same each time. */
export function orderHandlers(services: Services): JobHandlers<OrderVariables> {
  return {
    'reserve-stock': ({ variables, operationKey }) => {
      checkOrder(variables);
      return services.reserveStock({ orderId: variables.orderId }, operationKey);
    },

    'charge-card': async ({ variables: { orderId, total, card }, operationKey }) => {
      const charge = await services.chargeCard({ orderId, total, card }, operationKey);
      if ('declined' in charge) throw new BpmnError('CardDeclined', { message: charge.declined });
      return charge;
    },

    'book-courier': async ({ variables: { orderId, address }, operationKey }) => {
      const booking = await services.bookCourier({ orderId, address }, operationKey);
      if ('refused' in booking) throw new BpmnError('BookingRefused', { message: booking.refused });
      return booking;
    },

    // The status job of 'book-courier', whose key it has.
    'find-booking': async ({ variables: { orderId }, operationKey }): Promise<StatusResult> => {
      const booking = await services.findBooking({ orderId }, operationKey);
      return booking ? { effect: 'applied', result: booking } : { effect: 'absent' };
    },

    'send-confirmation': ({ variables: { orderId, trackingId }, operationKey }) =>
      services.sendConfirmation({ orderId, trackingId }, operationKey),

    'send-apology': ({ variables: { orderId }, operationKey }) => services.sendApology({ orderId }, operationKey),

    'refund-card': (job) => services.refundCard(undoOf(job), job.operationKey),

    'release-stock': (job) => services.releaseStock(undoOf(job), job.operationKey),
  };
}
