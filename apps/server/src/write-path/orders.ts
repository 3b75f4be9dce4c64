import type { StartRequest } from '@millrace/api';
import type { Command, CommandAction, CommandOf, Identity, InstanceCommand, StartAction } from '@millrace/engine';
import { partitionOf, type Namespace } from '../access/namespace.ts';
import type { Audited } from '../audit/record.ts';
import type { Ticket } from '../bulk/item-book.ts';
import type { Sql } from '../database/sql.ts';
import type { InstanceCopy } from '../instances/instance-copy.ts';
import type { Receipt } from '../receipts/receipt.ts';
import { splitKey } from '../storage/keys.ts';
import type { Decider } from './decider.ts';

export interface StartOrder extends Omit<StartAction, 'definition'> {
  /** A version, or how to find it. */
  definition: StartAction['definition'] | { id: string; version?: number };
  idPolicy: NonNullable<StartRequest['idPolicy']>;
  starter?: Identity['starter'];
}

type Answer<Type extends Command['type']> = Omit<CommandOf<Type>, 'serial' | 'attempt'>;
export type JobAnswer = Answer<'CompleteJob'> | Answer<'FailJob'> | Answer<'ThrowFromJob'> | Answer<'ReturnJob'>;

export interface AnswerOrder {
  kind: 'answer';
  jobKey: string;
  leaseToken: string;
  answer: JobAnswer;
}

/** Ends the attempt whose lease has run out. */
export interface ExpireOrder {
  kind: 'expire';
  jobKey: string;
}

/** Makes a command from the very state that it will be applied to, or refuses. It must change nothing. */
export type Preparation = (sql: Sql, copy: InstanceCopy) => Promise<InstanceCommand>;

export interface CommandOrder extends Omit<CommandAction, 'command'> {
  command: InstanceCommand | Preparation;
  /** What the caller's key names, for when there is no such thing. */
  subject?: string;
}

/** Work on one instance that has its own answer, or needs more than one command. If it refuses, it must have applied none. */
export interface WorkOrder {
  kind: 'work';
  to: CommandAction['to'];
  subject?: CommandOrder['subject'];
  /** It reaches an instance that is set aside, and must then go through `set-aside/mending.ts`. */
  mends?: true;
  carryOut(decider: Decider, copy: InstanceCopy, request: Request): Promise<object>;
}

export type Order = StartOrder | CommandOrder | WorkOrder | AnswerOrder | ExpireOrder;

/** What joins a partition's queue. */
export interface Request<Kind extends Order = Order> {
  namespace: Namespace;
  by: string;
  reason?: string;
  receipt?: Receipt;
  audit?: Audited;
  ticket?: Ticket;
  order: Kind;
}

/** The `by` of whatever Millrace does by itself. */
export const ENGINE = 'millrace';

export function addressOf(order: Order): CommandAction['to'] {
  if (order.kind === 'start') return { workflowId: order.workflowId };
  return 'to' in order ? order.to : { instanceKey: splitKey(order.jobKey).instanceKey };
}

export function partitionFor({ namespace, order }: Request): number {
  const address = addressOf(order);
  return 'workflowId' in address ? partitionOf(namespace, address.workflowId) : splitKey(address.instanceKey).partition;
}
