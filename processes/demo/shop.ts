import type { DemoOrder } from '../order-fulfilment/demo.ts';
import { DECLINED_CARD } from '../order-fulfilment/fake-services.ts';

/** The address whose carrier is down at the first attempt. */
export const OUTAGE_ADDRESS = 'the islands';
/** The card that is charged with no answer, so that the charge is in doubt. */
export const CUT_OFF_CARD = 'cut off';

const KINDS = [
  { count: 14, isDispatched: true },
  { count: 3, card: DECLINED_CARD },
  { count: 5 },
  { count: 6, isDispatched: true, address: OUTAGE_ADDRESS },
  { count: 2, isDispatched: true, card: CUT_OFF_CARD },
];

/** Enough orders for the cockpit to have figures, causes and a group to retry. */
export const SHOP_ORDERS: DemoOrder[] = KINDS.flatMap(({ count, ...kind }) =>
  Array.from({ length: count }, () => kind),
).map(({ isDispatched, ...traits }, index) => ({
  order: { orderId: `shop-${2001 + index}`, total: 15 + ((index * 37) % 240), ...traits },
  isDispatched,
}));
