import { BpmnError, type JobHandlers } from '@millrace/sdk';

export type Summary = { invoiced: number; total: number; unbillable: string[] };
export type Invoice = { customer: string; month: string; amount: number };

/** A job may run more than once, so each call that has an effect gets a key that is the same every time. */
export interface BillingServices {
  listCustomers(month: string): Promise<string[]>;
  priceUsage(customer: string, month: string): Promise<number>;
  /** Gives the invoice's number, or null if the customer has no billing address. */
  issueInvoice(invoice: Invoice, idempotencyKey: string): Promise<string | null>;
  sendSummary(month: string, summary: Summary, idempotencyKey: string): Promise<void>;
}

export function billingHandlers(services: BillingServices): JobHandlers<Invoice & { summary: Summary }> {
  return {
    'list-customers': async ({ variables: { month } }) => ({ customers: await services.listCustomers(month) }),

    'price-usage': async ({ variables: { customer, month } }) => ({
      amount: await services.priceUsage(customer, month),
    }),

    'issue-invoice': async ({ variables: { customer, month, amount }, operationKey }) => {
      const invoiceNumber = await services.issueInvoice({ customer, month, amount }, operationKey);
      if (invoiceNumber === null) throw new BpmnError('NoAddress');
      return { invoiceNumber };
    },

    'send-summary': ({ variables: { month, summary }, operationKey }) =>
      services.sendSummary(month, summary, operationKey),
  };
}
