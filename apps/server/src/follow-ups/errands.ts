import { afterRefusedCommand, afterRefusedStart, type CommandAction, type StartAction } from '@millrace/engine';
import type { JsonObject } from '@millrace/feel';
import { Injectable } from '@nestjs/common';
import type { Namespace } from '../access/namespace.ts';
import { Namespaces } from '../access/namespaces.service.ts';
import { Database } from '../database/database.ts';
import { InstanceFault } from '../instances/instance-fault.ts';
import type { Operation } from '../messages/operations.ts';
import { PostOffice } from '../messages/post-office.ts';
import { receiptForFollowUp, type Outcome } from '../receipts/receipt.ts';
import { isHold } from '../releases/controls.ts';
import { holdStart } from '../releases/held-starts.ts';
import { HeldLanes } from '../set-aside/held-lanes.ts';
import { SetAsideRefusal } from '../set-aside/refusal.ts';
import { decode } from '../storage/codec.ts';
import { splitKey } from '../storage/keys.ts';
import { must } from '../support/collections.ts';
import { report } from '../support/report.ts';
import { Clock } from '../time/clock.ts';
import { ENGINE, type Order } from '../write-path/orders.ts';
import { Writer } from '../write-path/writer.ts';
import type { FollowUpRow } from './lanes.ts';
import type { DeliverErrand, Envelope, Errand, SignalErrand } from './outbox.ts';

interface Trip {
  key: string;
  namespace: Namespace;
  sender?: string;
  messageKey: string | null;
  variables?: JsonObject;
}

type Contents = Envelope & Pick<Trip, 'variables'>;

function unpack({ body, variables }: FollowUpRow): Contents | { damage: unknown } {
  try {
    return { ...decode<Envelope>('followUp', body), variables: variables ? decode('value', variables) : undefined };
  } catch (damage) {
    return { damage };
  }
}

function deliveryTo(subscriptionKey: string, { variables }: Trip, messageId?: string): CommandAction {
  const { instanceKey, serial } = splitKey(subscriptionKey);
  const command = { type: 'Deliver', serial, messageId, variables: must(variables, 'message to deliver') } as const;
  return { kind: 'command', to: { instanceKey }, command };
}

/** Carries out follow-ups. Each step has a receipt, so one that is repeated after a crash changes nothing. */
@Injectable()
export class Errands {
  constructor(
    private readonly namespaces: Namespaces,
    private readonly writer: Writer,
    private readonly postOffice: PostOffice,
    private readonly database: Database,
    private readonly clock: Clock,
    private readonly heldLanes: HeldLanes,
  ) {}

  /**
   * It gives the further follow-ups that must be done before the lane's next, so that signals keep their order. One
   * that is `held` is not done, and its lane must wait.
   */
  async carryOut(row: FollowUpRow): Promise<{ partition: number; lanes: string[] } | 'held' | void> {
    const contents = unpack(row);
    if ('damage' in contents) return this.heldLanes.holdForAWhile(row, contents.damage);
    const { sender, errand, variables } = contents;
    const namespace = await this.namespaces.withId(row.namespace_id);
    try {
      return await this.perform({ key: row.key, namespace, sender, messageKey: row.message_key, variables }, errand);
    } catch (error) {
      if (error instanceof SetAsideRefusal) return this.heldLanes.holdFor(row, error.instanceKey);
      if (error instanceof InstanceFault && errand.kind === 'start') return this.heldLanes.holdForAWhile(row, error);
      throw error;
    }
  }

  /** It is `done` once it has started, or has been refused for good. */
  async tryStart(trip: Trip, action: StartAction): Promise<'done' | 'held'> {
    const idPolicy = action.caller ? 'allowAfterClose' : 'rejectDuplicate';
    const outcome = await this.attempt(trip, 'start', { ...action, idPolicy }).catch((error: unknown) => {
      // There is no child to set aside, so its caller gets the incident.
      if (!action.caller || !(error instanceof InstanceFault)) throw error;
      report(`The start of the called workflow ${JSON.stringify(action.workflowId)} failed`, error);
      return { fault: error.message };
    });
    if ('value' in outcome) return 'done';
    if ('refusal' in outcome && isHold(outcome.refusal.code)) return 'held';
    const amends = afterRefusedStart(action, 'fault' in outcome ? outcome.fault : undefined);
    if (amends) await this.perform({ ...trip, sender: action.workflowId }, amends);
    return 'done';
  }

  private async perform(trip: Trip, errand: Errand): Promise<{ partition: number; lanes: string[] } | void> {
    switch (errand.kind) {
      case 'start':
        return this.start(trip, errand);
      case 'command': {
        // A refusal means that the receiver has moved on, and no longer needs to hear this.
        const amends = (await this.tell(trip, errand.command.type, errand)) ? undefined : afterRefusedCommand(errand);
        return amends && this.perform(trip, amends);
      }
      case 'deliver':
        return this.deliver(trip, errand);
      case 'signal':
        return this.signal(trip, errand);
      case 'unlock':
        await this.post(trip, { ...errand, holder: must(trip.sender, 'holder of the lock') });
        return;
      case 'match':
        await this.postOffice.submit({ namespace: trip.namespace, operation: errand });
        return;
      case 'broadcast':
        return this.post(trip, errand);
    }
  }

  private async start(trip: Trip, action: StartAction): Promise<void> {
    const start = { ...action, variables: trip.variables ?? action.variables };
    if ((await this.tryStart(trip, start)) === 'done') return;
    await this.database.transaction((sql) => holdStart(sql, trip.key, trip.namespace.id, this.clock.now(), start));
  }

  private async deliver(trip: Trip, { subscriptionKey, messageId, ...errand }: DeliverErrand): Promise<void> {
    if (await this.tell(trip, 'deliver', deliveryTo(subscriptionKey, trip, messageId))) return;
    await this.post(trip, { ...errand, kind: 'release', messageKey: must(trip.messageKey, 'message') });
  }

  private async signal(trip: Trip, errand: SignalErrand): Promise<{ partition: number; lanes: string[] } | void> {
    const { subscriptionKeys, partOf } = errand;
    const held: string[] = [];
    const tell = (key: string): Promise<unknown> =>
      this.tell({ ...trip, key: partOf ?? trip.key }, key, deliveryTo(key, trip)).catch((error: unknown) => {
        if (partOf !== undefined || !(error instanceof SetAsideRefusal)) throw error;
        held.push(key);
      });
    await Promise.all(subscriptionKeys.map(tell));
    if (held.length === 0) return;
    const signal = { key: trip.key, namespaceId: trip.namespace.id, messageKey: must(trip.messageKey, 'signal') };
    return this.heldLanes.splitOff(signal, held);
  }

  /** Whether the instance took it. */
  private async tell(trip: Trip, step: string, order: Order): Promise<boolean> {
    return 'value' in (await this.attempt(trip, step, order));
  }

  /** An instance that is set aside has not refused for good, so that is thrown. */
  private async attempt({ key, namespace }: Trip, step: string, order: Order): Promise<Outcome> {
    const outcome = await this.writer.attempt({ namespace, by: ENGINE, receipt: receiptForFollowUp(key, step), order });
    if ('refusal' in outcome && outcome.setAside !== undefined) throw new SetAsideRefusal(outcome.setAside);
    return outcome;
  }

  private post({ key, namespace }: Trip, operation: Operation): Promise<{ partition: number; lanes: string[] }> {
    return this.postOffice.submit({ namespace, operation, receipt: receiptForFollowUp(key, operation.kind) });
  }
}
