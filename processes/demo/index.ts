import type { Millrace, Worker } from '@millrace/sdk';
import { ORDERS, placeOrders } from '../order-fulfilment/demo.ts';
import { seedInboxes, type Personas } from './seed.ts';
import { SHOP_ORDERS } from './shop.ts';
import { demoExpenseHandlers, demoOrderHandlers, demoRefundHandlers } from './workers.ts';

export const DEMO_FILES: URL[] = [
  new URL('../order-fulfilment/order-fulfilment.bpmn', import.meta.url),
  new URL('../expense-approval/expense-approval.bpmn', import.meta.url),
  new URL('../expense-approval/expense-policy.dmn', import.meta.url),
  new URL('../expense-approval/expense-claim.form', import.meta.url),
  new URL('../expense-approval/expense-review.form', import.meta.url),
  new URL('../customer-refund/customer-refund.bpmn', import.meta.url),
  new URL('../customer-refund/refund-request.form', import.meta.url),
  new URL('../customer-refund/refund-review.form', import.meta.url),
  new URL('../customer-refund/bank-account.form', import.meta.url),
  new URL('../customer-refund/account-review.form', import.meta.url),
];

/** What `serve --demo` runs. It gives the workers, which the caller must stop. */
export async function runDemo(millrace: Millrace, personas: Personas): Promise<Worker[]> {
  // Only once: what people have done or deployed since is left as it is.
  const { count } = await millrace.count({ filter: "workflowType = 'customer-refund'" });
  if (count === 0) {
    await millrace.deploy(DEMO_FILES);
    await placeOrders(millrace, SHOP_ORDERS);
    await seedInboxes(millrace, personas);
  }
  await placeOrders(millrace, ORDERS);
  return [
    millrace.work(demoOrderHandlers, { name: 'demo' }),
    millrace.work(demoExpenseHandlers, { name: 'demo-expenses' }),
    millrace.work(demoRefundHandlers, { name: 'demo-refunds' }),
  ];
}
