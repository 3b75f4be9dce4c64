import type { Namespace } from '../access/namespace.ts';
import type { Principal } from '../access/principal.ts';
import { unknownKey } from '../http/api-error.ts';
import type { Receipt } from '../receipts/receipt.ts';
import { isKey, splitKey, type KeyParts } from '../storage/keys.ts';
import type { CommandOrder, Order, Request } from './orders.ts';

export interface Caller {
  namespace: Namespace;
  principal: Principal;
  receipt: Receipt | undefined;
  id: string;
}

export const requestOf = ({ namespace, principal, receipt }: Caller, order: Order, reason?: string): Request => ({
  namespace,
  by: principal.name,
  reason,
  receipt,
  order,
});

/** The parts of the key in a call's path. A key outside the namespace's partitions cannot be one of its own. */
export function keyInPath({ namespace, id }: Caller, subject: string): KeyParts {
  const parts = isKey(id) && splitKey(id);
  if (parts && namespace.partitions.includes(parts.partition)) return parts;
  throw unknownKey(subject);
}

/** A command for the task or incident whose key is in the path. */
export function orderForKey(
  call: Caller,
  subject: string,
  commandFor: (serial: number) => CommandOrder['command'],
): Order {
  const { instanceKey, serial } = keyInPath(call, subject);
  return { kind: 'command', to: { instanceKey }, command: commandFor(serial), subject };
}
