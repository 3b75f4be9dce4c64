import type { ActionPreview, InstanceAction, OperationPreview, OperationTrial, ResponseOf } from '@millrace/api';
import { Injectable } from '@nestjs/common';
import { personBehind } from '../access/principal.ts';
import { Directory } from '../accounts/directory.ts';
import { Actions, type Operator } from '../actions/actions.service.ts';
import { Database } from '../database/database.ts';
import { statement } from '../database/sql.ts';
import type { Call } from '../http/endpoint.ts';
import { chunksOf, distinct } from '../support/collections.ts';
import { Clock } from '../time/clock.ts';
import { outcomeForOne } from './faults.ts';
import type { Item } from './item-book.ts';
import { Matches } from './matches.ts';
import { findOperation, planOf, proposerOf } from './operation-rows.ts';
import { readSettings } from './settings.ts';

type Tried = Pick<Item, 'workflowId' | 'instanceKey'>;

const TRIALS = 20;
/** Each takes one of the write path's connections. */
const TRIALS_AT_ONCE = 4;
const EVERYONE = 2 ** 31 - 1;

const PENDING = statement<Tried>(`
  SELECT workflow_id AS "workflowId", instance_key AS "instanceKey" FROM bulk_item
  WHERE operation_id = $1 AND position = ANY($2::integer[]) AND result = 'pending' ORDER BY position`);

/** Positions in a list of this length, evenly apart. */
const spreadOver = (total: number): number[] =>
  distinct(Array.from({ length: TRIALS }, (_, index) => 1 + Math.floor((index * total) / TRIALS)));

const elementsOf = (things: { elementId: string }[] = []): string[] =>
  distinct(things.map(({ elementId }) => elementId));

function dangersOf({
  after,
  reset,
  guards = [],
}: Partial<ActionPreview>): Omit<OperationTrial, 'workflowId' | 'executionId' | 'refusal'> {
  return {
    repeatedEffects: elementsOf(reset?.effects),
    inDoubt: after?.inDoubt ?? [],
    parkedAt: elementsOf(after?.incidents),
    warnings: [...guards, ...(reset?.warnings ?? [])],
  };
}

@Injectable()
export class Previews {
  constructor(
    private readonly database: Database,
    private readonly matches: Matches,
    private readonly actions: Actions,
    private readonly directory: Directory,
    private readonly clock: Clock,
  ) {}

  async ofPlan(call: Call<'previewOperation'>): Promise<OperationPreview> {
    const { namespace, body } = call;
    const { items, processes, requiresApproval } = await this.database.snapshot(async (sql) => ({
      ...(await this.matches.of(sql, namespace, body.filter, this.clock.now())),
      ...(await readSettings(sql, namespace.id)),
    }));
    const some = spreadOver(items.length).flatMap((position) => items[position - 1] ?? []);
    return {
      total: items.length,
      processes,
      trials: await this.try(call, some, body.action),
      approvers: requiresApproval ? await this.countApprovers(call) : null,
    };
  }

  async ofOperation(call: Call<'tryOperation'>): Promise<ResponseOf<'tryOperation'>> {
    const { operation, some } = await this.database.snapshot(async (sql) => {
      const found = await findOperation(sql, call.namespace.id, call.id);
      return { operation: found, some: await sql.run(PENDING, found.id, spreadOver(found.total)) };
    });
    const proposer = { namespace: call.namespace, principal: proposerOf(operation) };
    return { trials: await this.try(proposer, some, planOf(operation).action) };
  }

  private async try(operator: Operator, items: Tried[], action: InstanceAction): Promise<OperationTrial[]> {
    const tryOne = async ({ workflowId, instanceKey }: Tried): Promise<OperationTrial> => {
      const outcome = await outcomeForOne(() => this.actions.preview(operator, instanceKey, action));
      const { refusal } = 'value' in outcome ? outcome.value : outcome;
      return {
        workflowId,
        executionId: instanceKey,
        refusal: refusal && { code: refusal.code, detail: refusal.detail },
        ...dangersOf('value' in outcome && !refusal ? outcome.value : {}),
      };
    };
    const trials: OperationTrial[] = [];
    for (const some of chunksOf(items, TRIALS_AT_ONCE)) trials.push(...(await Promise.all(some.map(tryOne))));
    return trials;
  }

  private async countApprovers({ namespace, principal }: Operator): Promise<number> {
    const author = personBehind(principal);
    const [substitute] = (await this.directory.substitutesOf(namespace.id, author === null ? [] : [author])).values();
    const operators = await this.directory.search(namespace.id, { roles: ['operator'], limit: EVERYONE });
    return operators.filter(({ username }) => username !== author && username !== substitute?.username).length;
  }
}
