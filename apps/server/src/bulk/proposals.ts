import type { InstanceAction, Operation, OperationProposal } from '@millrace/api';
import { Injectable } from '@nestjs/common';
import { personBehind } from '../access/principal.ts';
import { Directory } from '../accounts/directory.ts';
import { recordAudit } from '../audit/record.ts';
import { statement, type Sql } from '../database/sql.ts';
import { Insert } from '../database/table.ts';
import { conflict } from '../http/api-error.ts';
import type { Call } from '../http/endpoint.ts';
import { IncidentGroups } from '../incidents/incident-groups.ts';
import { MailConfig } from '../mail/config.ts';
import { MailOutbox } from '../mail/outbox.ts';
import { Idempotency } from '../receipts/idempotency.ts';
import { encode } from '../storage/codec.ts';
import { groupBy, must } from '../support/collections.ts';
import { Clock, toRfc3339 } from '../time/clock.ts';
import { Commits } from '../write-path/commits.ts';
import { inboxKeyOf, newsOf } from './inbox-item.ts';
import type { Item } from './item-book.ts';
import { Matches } from './matches.ts';
import { findOperation, operationView, type Plan } from './operation-rows.ts';
import { OperationRunner } from './runner.ts';
import { readSettings } from './settings.ts';

const DEFAULT_RATE = 100;

const CREATE = statement<{ id: string }>(`
  INSERT INTO bulk_operation (namespace_id, status, plan, reason, rate, total, processes, proposer_id, proposer_name,
    author, substitute, proposed_at, log)
  VALUES ($1, $2, $3, $4, $5, $6, $7, $8, $9, $10, $11, $12, $13) RETURNING id`);

const FREEZE = new Insert('bulk_item', {
  operation_id: 'bigint',
  position: 'integer',
  workflow_id: 'text',
  instance_key: 'bigint',
});

function checkCount(total: number, { atMost = Infinity }: OperationProposal): void {
  if (total === 0) throw conflict('NO_INSTANCES', 'No instance matches the filter now. Check it with a preview.');
  if (total <= atMost) return;
  const detail = `${total} instances match now, which is more than the ${atMost} expected. Look at the preview again.`;
  throw conflict('MORE_THAN_EXPECTED', detail);
}

async function freeze(sql: Sql, id: string, items: Item[]): Promise<void> {
  for (const [partition, some] of groupBy(items, (item) => item.partition)) {
    const rows = some.map(({ position, workflowId, instanceKey }) => ({
      operation_id: id,
      position,
      workflow_id: workflowId,
      instance_key: instanceKey,
    }));
    await FREEZE.run(sql, partition, rows);
  }
}

@Injectable()
export class Proposals {
  constructor(
    private readonly idempotency: Idempotency,
    private readonly matches: Matches,
    private readonly groups: IncidentGroups,
    private readonly directory: Directory,
    private readonly runner: OperationRunner,
    private readonly commits: Commits,
    private readonly clock: Clock,
    private readonly mail: MailConfig,
  ) {}

  /** The list, the audit entry and the mail to the approvers commit together. */
  async propose(call: Call<'proposeOperation'>): Promise<Operation> {
    const { namespace, principal, body } = call;
    const { filter, action, reason, rate = DEFAULT_RATE } = body;
    const by = { id: principal.id, name: principal.name };
    const author = personBehind(principal);
    const [substitute] = (await this.directory.substitutesOf(namespace.id, author === null ? [] : [author])).values();

    const operation = await this.idempotency.once(call, async (_manager, sql) => {
      const now = this.clock.now();
      const { items, processes } = await this.matches.of(sql, namespace, filter, now);
      checkCount(items.length, body);
      const { requiresApproval } = await readSettings(sql, namespace.id);
      const cause = await this.causeOf(sql, namespace.id, action);
      const log: Operation['log'] = [{ move: 'propose', by, at: toRfc3339(now), reason }];
      const [made] = await sql.run(
        CREATE,
        namespace.id,
        requiresApproval ? 'proposed' : 'running',
        encode('value', { filter, action, cause } satisfies Plan),
        reason,
        rate,
        items.length,
        JSON.stringify(processes),
        by.id,
        by.name,
        author,
        substitute?.username ?? null,
        toRfc3339(now),
        encode('value', log),
      );
      const { id } = must(made, 'new operation');
      await freeze(sql, id, items);
      await recordAudit(sql, call, now, {
        action: 'bulk.propose',
        subject: { kind: 'operation', id },
        reason,
        details: { type: action.type, total: items.length, rate, requiresApproval },
      });
      if (requiresApproval && this.mail.sending) {
        const outbox = new MailOutbox(must(namespace.partitions[0], 'partition for the namespace'));
        outbox.put(inboxKeyOf(id), namespace.id, now, { news: { kind: 'proposed', key: id, position: 1, by } });
        await outbox.store(sql);
      }
      return operationView(await findOperation(sql, namespace.id, id), principal);
    });
    this.commits.emit('inbox', [newsOf(namespace.id, operation.id)]);
    this.commits.emit('mail');
    this.runner.wake();
    return operation;
  }

  /** It is kept with the plan, since the incidents are gone once they are resolved. */
  private async causeOf(sql: Sql, namespaceId: number, action: InstanceAction): Promise<Plan['cause']> {
    if (action.type !== 'resolve' || action.cause === undefined) return null;
    const [group] = await this.groups.read(sql, namespaceId, { cause: action.cause, limit: 1 });
    return group ? { elementName: group.elementName, message: group.message } : null;
  }
}
