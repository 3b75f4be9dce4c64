import { MillraceError, type Millrace, type Worker } from '@millrace/sdk';
import { createFakeServices, DECLINED_CARD, FLAKY_CARD, REMOTE_ADDRESS } from './fake-services.ts';
import { orderHandlers, type Order } from './workers.ts';

const ORDERS: { order: Order; isDispatched?: true }[] = [
  { order: { orderId: 'order-1001', total: 40 }, isDispatched: true },
  { order: { orderId: 'order-1002', total: 129.5, card: DECLINED_CARD } },
  { order: { orderId: 'order-1003', total: 75, address: REMOTE_ADDRESS } },
  { order: { orderId: 'order-1004', total: 18.9, card: FLAKY_CARD }, isDispatched: true },
  { order: { orderId: 'order-1005', total: 260 } },
];

function ignoreDuplicate(error: unknown): void {
  if (!(error instanceof MillraceError && error.status === 409)) throw error;
}

/** Plays the warehouse. The message may come before the order waits for it, so it is kept for a while. */
async function dispatch(millrace: Millrace, orderId: string): Promise<void> {
  if ((await millrace.get(orderId)).status !== 'running') return;
  const message = { name: 'order-dispatched', correlationKey: orderId, messageId: orderId, ttl: '30d' };
  await millrace.publish(message).catch(ignoreDuplicate);
}

/** Deploys the process, places the orders that are not there yet, and returns the worker that serves them. */
export async function runDemo(millrace: Millrace): Promise<Worker> {
  // Only once, so that a restart does not undo what an analyst has deployed since.
  const { count } = await millrace.count({ filter: "workflowType = 'order-fulfilment'" });
  if (count === 0) await millrace.deploy([new URL('./order-fulfilment.bpmn', import.meta.url)]);
  for (const { order, isDispatched } of ORDERS) {
    const { orderId: workflowId } = order;
    await millrace.start({ workflowType: 'order-fulfilment', workflowId, input: order }).catch(ignoreDuplicate);
    if (isDispatched) await dispatch(millrace, workflowId);
  }
  return millrace.work(orderHandlers(createFakeServices()), { name: 'demo' });
}
