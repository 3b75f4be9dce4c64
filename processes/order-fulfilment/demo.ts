import { MillraceError, type Millrace } from '@millrace/sdk';
import { DECLINED_CARD, FLAKY_CARD, REMOTE_ADDRESS } from './fake-services.ts';
import type { Order } from './workers.ts';

export interface DemoOrder {
  order: Order;
  isDispatched?: boolean;
}

/** One on each path. */
export const ORDERS: DemoOrder[] = [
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

/** Places those that are not there yet. */
export async function placeOrders(millrace: Millrace, orders: DemoOrder[]): Promise<void> {
  for (const { order, isDispatched } of orders) {
    const { orderId: workflowId } = order;
    await millrace.start({ workflowType: 'order-fulfilment', workflowId, input: order }).catch(ignoreDuplicate);
    if (isDispatched) await dispatch(millrace, workflowId);
  }
}
