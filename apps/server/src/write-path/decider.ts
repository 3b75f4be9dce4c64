import { decide, type Command, type Decided } from '@millrace/engine';
import type { Sql } from '../database/sql.ts';
import type { Catalog } from '../deployments/catalog.ts';
import type { Models } from '../deployments/models.ts';
import { fromRejection } from '../http/api-error.ts';
import type { InstanceCopy } from '../instances/instance-copy.ts';
import type { Limits } from '../limits.ts';
import { must } from '../support/collections.ts';
import { InstanceChange } from './instance-change.ts';
import { LookUpNeeded, lookUpsIn } from './look-ups.ts';
import type { Request } from './orders.ts';

/** Gives the commands of one batch to the engine, and collects what they change. */
export class Decider {
  readonly changes = new Map<string, InstanceChange>();
  /** Of history, so far. */
  bytes = 0;

  constructor(
    readonly sql: Sql,
    readonly now: number,
    private readonly catalogs: Map<number, Catalog>,
    private readonly models: Models,
    private readonly limits: Limits,
  ) {}

  catalogOf(namespaceId: number): Catalog {
    return must(this.catalogs.get(namespaceId), `namespace ${namespaceId}`);
  }

  /** A rejection is thrown as an `ApiError`, and has changed nothing. */
  async apply(
    copy: InstanceCopy,
    command: Command,
    { by, reason }: Request,
    answerId?: string,
  ): Promise<InstanceChange> {
    const decided = await this.decide(copy, command);
    if ('rejection' in decided) throw fromRejection(decided.rejection);
    const change = this.changes.get(copy.key) ?? new InstanceChange(copy);
    if (decided.events.length === 0) return change;
    this.changes.set(copy.key, change);
    const row = copy.record({ type: command.type, by, reason }, decided);
    this.bytes += row.body.length;
    change.add(decided, { ...row, answer_id: answerId ?? null });
    return change;
  }

  private async decide(copy: InstanceCopy, command: Command): Promise<Decided> {
    const { sql, now, limits } = this;
    const identity = command.type === 'Start' ? command.identity : await copy.read(sql, (state) => state.identity);
    const process = await this.models.process(sql, identity.definition);
    const lookUps = lookUpsIn(this.catalogOf(copy.namespaceId), this.models);
    const context = { now, limits, instanceKey: copy.key, historyBytes: copy.historyBytes, ...lookUps };
    for (;;) {
      try {
        return await copy.change(sql, (state) => decide(process, state, command, context));
      } catch (error) {
        if (!(error instanceof LookUpNeeded)) throw error;
        await error.fetch(sql);
      }
    }
  }
}
