import type { JsonObject } from '@millrace/feel';
import { laterKey } from '../variables/analysis/knowledge.ts';

const sample = (processId: string, start: JsonObject, later: JsonObject): Record<string, JsonObject> => ({
  [processId]: start,
  [laterKey(processId)]: later,
});

/** The sample data of each example, so that its formulas have results and it can be tried at once. */
export const EXAMPLE_SAMPLES = {
  'expense-approval': sample(
    'expense-approval',
    { purpose: 'Train to the trade fair', amount: 180, category: 'travel', hasReceipt: true },
    { approved: true, paymentId: 'payment-1' },
  ),
  'customer-refund': sample(
    'customer-refund',
    { orderId: 'order-1', amount: 40, complaint: 'Arrived broken' },
    { approved: true, accountApproved: true },
  ),
  'order-fulfilment': sample(
    'order-fulfilment',
    { orderId: 'order-1', total: 40 },
    { reservationId: 'reservation-1', chargeId: 'charge-1' },
  ),
  'trip-booking': sample(
    'trip-booking',
    { traveller: 't-4', destination: 'Lisbon' },
    { flight: { reference: 'F1', price: 180 }, hotel: { reference: 'H1', price: 320 } },
  ),
  'invoice-batch': {
    ...sample('invoice-batch', { month: '2029-12' }, { customers: ['c-1', 'c-2'] }),
    ...sample('invoice-customer', { month: '2029-12', customer: 'c-1' }, { amount: 120 }),
  },
  'shipment-recovery': sample(
    'shipment-recovery',
    { shipmentId: 's-1', missedAt: '2030-01-01T00:00:00Z' },
    { appointment: '2030-01-03T09:00:00Z', accepted: true, approved: true },
  ),
};
