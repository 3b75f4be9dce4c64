import { BpmnError, type JobHandlers } from '@millrace/sdk';

export type Refund = { orderId: string; amount: number };
type Account = { accountHolder: string; iban: string };

/** What the handlers call. A job may run more than once, so each call gets a key that is the same every time. */
export interface RefundServices {
  issueCreditNote(refund: Refund, idempotencyKey: string): Promise<{ creditNote: string }>;
  refundCard(refund: Refund, idempotencyKey: string): Promise<{ refundId: string } | { closed: string }>;
  transfer(refund: Refund & Account, idempotencyKey: string): Promise<{ refundId: string }>;
}

export function refundHandlers(services: RefundServices): JobHandlers<Refund & Account> {
  return {
    'issue-credit-note': ({ variables: { orderId, amount }, operationKey }) =>
      services.issueCreditNote({ orderId, amount }, operationKey),

    'refund-payment': async ({ variables: { orderId, amount }, operationKey }) => {
      const refund = await services.refundCard({ orderId, amount }, operationKey);
      if ('closed' in refund) throw new BpmnError('CardClosed', { message: refund.closed });
      return refund;
    },

    'send-transfer': ({ variables: { orderId, amount, accountHolder, iban }, operationKey }) =>
      services.transfer({ orderId, amount, accountHolder, iban }, operationKey),
  };
}
