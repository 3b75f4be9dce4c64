import type { Process } from '@millrace/bpmn';
import {
  decide,
  type Command,
  type CommandOf,
  type Context,
  type Decided,
  type DefinitionRef,
  type Start,
} from '@millrace/engine';
import type { Json } from '@millrace/feel';
import type { Audited } from '../audit/record.ts';
import type { Ticket } from '../bulk/item-book.ts';
import type { Sql } from '../database/sql.ts';
import type { Catalog } from '../deployments/catalog.ts';
import { countEvent, standingOf, type Entry } from '../figures/measures.ts';
import { fromRejection } from '../http/api-error.ts';
import type { Cause, HistoryRow } from '../instances/history.ts';
import { InstanceCopy } from '../instances/instance-copy.ts';
import { InstanceFault } from '../instances/instance-fault.ts';
import { must } from '../support/collections.ts';
import type { BatchTools } from './batch.ts';
import { InstanceChange } from './instance-change.ts';
import { LookUpNeeded, lookUpsIn } from './look-ups.ts';
import type { WorkingSet } from './working-set.ts';

type Sender = Pick<Cause, 'by' | 'reason'> & { audit?: Audited; ticket?: Ticket };

export interface Applied {
  change: InstanceChange;
  /** The result of an update. */
  reply?: Json;
}

/** Gives the commands of one batch to the engine, and collects what they change. */
export class Decider {
  readonly changes = new Map<string, InstanceChange>();
  /** Of history, so far. */
  bytes = 0;

  constructor(
    readonly sql: Sql,
    readonly now: number,
    readonly set: WorkingSet,
    private readonly catalogs: Map<number, Catalog>,
    private readonly tools: BatchTools,
  ) {}

  get models(): BatchTools['models'] {
    return this.tools.models;
  }

  get keys(): BatchTools['keys'] {
    return this.tools.keys;
  }

  catalogOf(namespaceId: number): Catalog {
    return must(this.catalogs.get(namespaceId), `namespace ${namespaceId}`);
  }

  processOf(definition: DefinitionRef): Promise<Process> {
    return this.tools.models.process(this.sql, definition);
  }

  async start(namespaceId: number, command: Start, sender: Sender): Promise<InstanceCopy> {
    const { partition } = this.set;
    const key = await this.tools.keys.next(this.sql, partition);
    const copy = new InstanceCopy(key, partition, namespaceId, command.identity.workflowId);
    await this.apply(copy, command, sender);
    return copy;
  }

  /** Starts the next run of a workflow from a copy of the first `rows` of the last one's history. */
  async branch(
    { partition, namespaceId, workflowId }: InstanceCopy,
    rows: HistoryRow[],
    command: CommandOf<'Reset'>,
    sender: Sender,
  ): Promise<InstanceCopy> {
    const copy = new InstanceCopy(await this.tools.keys.next(this.sql, partition), partition, namespaceId, workflowId);
    copy.inherit(rows);
    const change = new InstanceChange(copy, []);
    change.inherit(rows);
    // From here on, a failure takes the whole transaction back.
    this.bytes += copy.historyBytes;
    this.changes.set(copy.key, change);
    this.set.add(copy);
    await this.apply(copy, command, sender);
    return copy;
  }

  /** A rejection is thrown as an `ApiError`, and has changed nothing. */
  async apply(
    copy: InstanceCopy,
    command: Command,
    { by, reason, audit, ticket }: Sender,
    answerId?: string,
  ): Promise<Applied> {
    const change = this.changes.get(copy.key) ?? (await this.beginChange(copy));
    const counted: Entry[] = [];
    const decided = await this.decide(copy, command, counted);
    if ('rejection' in decided) throw fromRejection(decided.rejection);
    if (decided.events.length === 0) return { change };
    if (command.type === 'Start') this.set.add(copy);
    this.changes.set(copy.key, change);
    const operation = ticket && { id: ticket.mandate.id, approvedBy: ticket.mandate.approvedBy };
    try {
      const row = copy.record({ type: command.type, by, reason, operation }, decided);
      this.bytes += row.body.length;
      change.add(decided, { answer_id: answerId ?? null, ...row });
    } catch (error) {
      // The state has changed, so the whole transaction must be taken back, as it is once anything is recorded.
      this.bytes++;
      throw new InstanceFault(copy, 'threw', error);
    }
    for (const entry of counted) change.counted.push(entry);
    if (audit) change.addAudit(decided.at, audit, reason);
    if (decided.successor) await this.continueAsNew(copy, decided.successor, by);
    return { change, reply: decided.reply };
  }

  /** A run that fails to start is never stored, so the one before it takes the blame. */
  private async continueAsNew(copy: InstanceCopy, successor: Start, by: string): Promise<void> {
    try {
      await this.start(copy.namespaceId, successor, { by, reason: 'Continued as new' });
    } catch (error) {
      throw error instanceof InstanceFault ? new InstanceFault(copy, 'threw', error.cause) : error;
    }
  }

  private async beginChange(copy: InstanceCopy): Promise<InstanceChange> {
    return new InstanceChange(copy, copy.version === 0 ? [] : await copy.read(this.sql, standingOf));
  }

  private async decide(copy: InstanceCopy, command: Command, counted: Entry[]): Promise<Decided> {
    const { sql, now } = this;
    const { models, limits } = this.tools;
    const identity = command.type === 'Start' ? command.identity : await copy.read(sql, (state) => state.identity);
    const process = await models.process(sql, identity.definition);
    const lookUps = lookUpsIn(this.catalogOf(copy.namespaceId), models);
    const observe: Context['observe'] = (state, event, at) => countEvent(counted, state, event, at);
    const context = { now, limits, instanceKey: copy.key, historyBytes: copy.historyBytes, observe, ...lookUps };
    for (;;) {
      try {
        return await copy.change(sql, (state) => {
          // An attempt that lacked a part or a look-up is thrown away.
          counted.length = 0;
          return decide(process, state, command, context);
        });
      } catch (error) {
        if (error instanceof InstanceFault) error.command = command.type;
        if (!(error instanceof LookUpNeeded)) throw error;
        await error.fetch(sql);
      }
    }
  }
}
