import { engineWith } from '@millrace/testing/node';
import { expect, it, vi } from 'vitest';
import { billingHandlers } from './workers.ts';

it('invoices 200 customers, 20 at a time, each under a key of their own', async () => {
  const services = {
    listCustomers: async () => Array.from({ length: 200 }, (_, index) => `c-${index + 1}`),
    priceUsage: async (customer) => (customer === 'c-1' ? 0 : 9.99),
    issueInvoice: vi.fn(async ({ customer }) => (customer === 'c-7' ? null : `invoice-${customer}`)),
    sendSummary: vi.fn(async () => {}),
  };
  const { 'price-usage': priceUsage, ...others } = billingHandlers(services);
  const engine = await engineWith(
    ['invoice-batch.bpmn', 'invoice-customer.bpmn'].map((file) => new URL(file, import.meta.url)),
  );
  await engine.work(others);
  const batch = await engine.start('invoice-batch', { month: '2029-12' });
  batch.expect({ instances: { 'invoice-customer': 20 } });

  await engine.work({ 'price-usage': priceUsage });

  batch.expect({ status: 'completed', instances: { 'invoice-customer': 200 } });
  expect(new Set(services.issueInvoice.mock.calls.map(([, key]) => key)).size).toBe(199);
  const summary = { invoiced: 198, total: 1978.02, unbillable: ['c-7'] };
  expect(services.sendSummary).toHaveBeenCalledExactlyOnceWith('2029-12', summary, expect.any(String));
});
