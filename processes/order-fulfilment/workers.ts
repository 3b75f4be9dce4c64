import { BpmnError, JobFailure, type JobHandlers } from '@millrace/sdk';
import type { Services } from './services.ts';

/** What an order is started with. With no card or address, the customer's usual one is used. */
export type Order = { orderId: string; total: number; card?: string; address?: string };

/** Each id is there from the step that returns it onwards. */
type OrderVariables = Order & { reservationId: string; chargeId: string; trackingId: string };

/** Trying again would not mend an order, so it parks at once, before anything is reserved. */
function checkOrder({ orderId, total }: Partial<Order>): void {
  if (typeof orderId === 'string' && orderId !== '' && typeof total === 'number' && total > 0) return;
  const message =
    'An order needs an orderId and a total above 0, as in {"orderId":"order-1","total":40}. Set them and retry.';
  throw new JobFailure(message, { errorType: 'InvalidOrder', retryable: false });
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

    'send-confirmation': ({ variables: { orderId, trackingId }, operationKey }) =>
      services.sendConfirmation({ orderId, trackingId }, operationKey),

    'refund-card': ({ variables: { orderId, chargeId }, operationKey }) =>
      services.refundCard({ orderId, chargeId }, operationKey),

    'release-stock': ({ variables: { orderId, reservationId }, operationKey }) =>
      services.releaseStock({ orderId, reservationId }, operationKey),
  };
}
