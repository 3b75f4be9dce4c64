import { shortHashOf } from '../storage/hashes.ts';

export interface Topic {
  channel: 'message' | 'signal';
  name: string;
  correlationKey: string;
}

/**
 * Where messages and subscriptions meet. All names with one correlation key share a mailbox, because they share the lock
 * that allows one instance for that key.
 */
export const mailboxOf = (namespaceId: number, { channel, name, correlationKey }: Topic): string =>
  shortHashOf(namespaceId, channel, correlationKey, correlationKey === '' ? name : '');
