import type { BroadcastAction, MatchAction, UnlockAction } from '@millrace/engine';
import type { JsonObject } from '@millrace/feel';
import type { Namespace } from '../access/namespace.ts';
import type { Receipt } from '../receipts/receipt.ts';
import { mailboxOf } from './mailbox-id.ts';

export interface Publish {
  kind: 'publish';
  name: string;
  correlationKey: string;
  ttlMs: number;
  messageId?: string;
  variables: JsonObject;
}

/** A delivery was refused, so the message is free for the process's next subscriber. */
export interface Release {
  kind: 'release';
  name: string;
  correlationKey: string;
  messageKey: string;
  processId: string;
}

export interface Unlock extends UnlockAction {
  /** The workflow that has ended. */
  holder: string;
}

export type Operation = Publish | Release | Unlock | MatchAction | BroadcastAction;

export interface Posting {
  namespace: Namespace;
  receipt?: Receipt;
  operation: Operation;
}

export function mailboxFor({ namespace, operation }: Posting): string {
  const name = operation.kind === 'unlock' ? '' : operation.name;
  if (operation.kind === 'broadcast') return mailboxOf(namespace.id, { channel: 'signal', name, correlationKey: '' });
  return mailboxOf(namespace.id, { channel: 'message', name, correlationKey: operation.correlationKey });
}
