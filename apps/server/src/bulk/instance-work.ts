import { Injectable } from '@nestjs/common';
import { Namespaces } from '../access/namespaces.service.ts';
import { Actions } from '../actions/actions.service.ts';
import { Database } from '../database/database.ts';
import { runQuery } from '../database/query.ts';
import { Selections } from '../search/selections.ts';
import { approverOf, planOf, proposerOf, type OperationRow } from './operation-rows.ts';
import type { Work, WorkSource } from './work.ts';

/** Does a mending action to each instance, as the proposer. */
@Injectable()
export class InstanceWork implements WorkSource {
  constructor(
    private readonly database: Database,
    private readonly namespaces: Namespaces,
    private readonly selections: Selections,
    private readonly actions: Actions,
  ) {}

  async workOf(operation: OperationRow): Promise<Work> {
    const { id, namespace_id: namespaceId, reason } = operation;
    const { filter, action } = planOf(operation);
    const namespace = await this.namespaces.withId(namespaceId);
    const principal = proposerOf(operation);
    const involved = { operation: id, approvedBy: approverOf(operation)?.id };
    const where = await this.database.snapshot((sql) =>
      this.selections.whereEach(sql, namespace, filter, operation.proposed_at.getTime()),
    );
    return {
      requestFor: ({ instanceKey }) => {
        const { audit, ...request } = this.actions.requestFor({ namespace, principal }, instanceKey, action, reason);
        return { ...request, audit: audit && { ...audit, details: { ...audit.details, ...involved } } };
      },
      fitting: async (sql, partition, keys) => {
        // OFFSET 0 keeps PostgreSQL from walking an index of the filter's, past every instance of the process.
        const rows = await runQuery<{ key: string }>(
          sql,
          (bind) => `
            SELECT key FROM (
              SELECT * FROM instance WHERE partition = ${bind(partition)} AND key = ANY(${bind(keys)}::bigint[]) OFFSET 0
            ) instance WHERE ${where(partition)(bind)}`,
        );
        return new Set(rows.map(({ key }) => key));
      },
    };
  }
}
