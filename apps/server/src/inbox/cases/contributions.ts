import type { Comment } from '@millrace/api';
import type { InstanceState } from '@millrace/engine';
import { Injectable } from '@nestjs/common';
import { Database } from '../../database/database.ts';
import { lockAll, statement, type Sql, type Statement } from '../../database/sql.ts';
import { conflict } from '../../http/api-error.ts';
import type { InstanceCopy } from '../../instances/instance-copy.ts';
import { Idempotency } from '../../receipts/idempotency.ts';
import { shortHashOf } from '../../storage/hashes.ts';
import { waitKey } from '../../storage/keys.ts';
import { Clock, toRfc3339 } from '../../time/clock.ts';
import { Commits } from '../../write-path/commits.ts';
import type { Caller } from '../../write-path/requests.ts';
import { whoOf } from '../actors.ts';
import { userTags } from '../audience.ts';
import { requesterOf } from '../case-label.ts';
import { audienceOf, mergeNews, type News } from '../live/news.ts';
import { Places, type Place } from './places.ts';

// Comments and attachments belong to the place where they were added. Shared ones belong to the whole case: the
// outermost workflow, with its later runs and all that it calls.

export interface ContributionRow {
  id: string;
  is_shared: boolean;
  author: string;
  author_name: string;
  created_at: Date;
}

/** Takes the values of `Thread.scope` as $1 to $4. */
export const IN_SIGHT = 'partition = $1 AND namespace_id = $2 AND case_id = $3 AND (is_shared OR item_key = $4)';
/** Takes the values of `Contributions.add` as $1 to $8. */
export const CONTRIBUTION_COLUMNS =
  'partition, namespace_id, case_id, item_key, is_shared, author, author_name, created_at';

export const contributionOf = (row: ContributionRow): Omit<Comment, 'text'> => ({
  id: row.id,
  by: { id: row.author, name: row.author_name },
  at: row.created_at.toISOString(),
  shared: row.is_shared,
});

export interface Kind {
  plural: string;
  /** Of those in sight from one place. */
  limit: number;
  count: Statement<{ count: number }>;
}

export const kindOf = (table: string, limit: number): Kind => ({
  plural: `${table}s`,
  limit,
  count: statement(`SELECT count(*)::integer FROM ${table} WHERE ${IN_SIGHT}`),
});

export interface Thread {
  place: Place;
  scope: [partition: number, namespaceId: number, caseId: string, itemKey: string];
  /** The place's own instance, and then its callers. */
  chain: InstanceCopy[];
}

function newsIn({ key, namespaceId }: InstanceCopy, state: InstanceState): News[] {
  const items = Object.values(state.waits).flatMap((wait) => {
    const audience = audienceOf(wait);
    return audience ? { namespaceId, keys: [waitKey(key, wait.serial)], ...audience } : [];
  });
  return [...items, { namespaceId, keys: [key], to: userTags(requesterOf(state)), barred: [] }];
}

/** What comments and attachments have in common. */
@Injectable()
export class Contributions {
  constructor(
    private readonly database: Database,
    private readonly places: Places,
    private readonly idempotency: Idempotency,
    private readonly commits: Commits,
    private readonly clock: Clock,
  ) {}

  read<Result>(call: Caller, work: (sql: Sql, thread: Thread) => Promise<Result>): Promise<Result> {
    return this.database.transaction(async (sql) => work(sql, await this.thread(sql, call)));
  }

  /** Those who can see the change hear of it after the commit. */
  async change<Result extends { shared: boolean }>(
    call: Caller,
    work: (sql: Sql, thread: Thread) => Promise<Result>,
  ): Promise<Result> {
    const news: News[] = [];
    const result = await this.idempotency.once(call, async (_, sql) => {
      const thread = await this.thread(sql, call);
      const changed = await work(sql, thread);
      const { key, audience } = thread.place;
      news.push({ namespaceId: call.namespace.id, keys: [key], ...audience });
      for (const copy of changed.shared ? thread.chain : [])
        news.push(...(await copy.read(sql, (state) => newsIn(copy, state))));
      return changed;
    });
    if (news.length > 0) this.commits.emit('inbox', mergeNews(news));
    return result;
  }

  add<Result extends { shared: boolean }>(
    call: Caller,
    kind: Kind,
    isShared: boolean,
    insert: (sql: Sql, values: unknown[]) => Promise<Result>,
  ): Promise<Result> {
    return this.change(call, async (sql, { place, scope }) => {
      await lockAll(sql, [shortHashOf('case', scope[1], scope[2])]);
      const [{ count } = { count: 0 }] = await sql.run(kind.count, ...scope);
      if (count >= kind.limit) {
        const detail = `This has ${kind.limit} ${kind.plural}, which is the limit. Keep any more elsewhere.`;
        throw conflict(`TOO_MANY_${kind.plural.toUpperCase()}`, detail);
      }
      const { id, name } = whoOf(call.principal);
      return insert(sql, [...scope, isShared || place.kind === 'request', id, name, toRfc3339(this.clock.now())]);
    });
  }

  private async thread(sql: Sql, call: Caller): Promise<Thread> {
    const place = await this.places.any(sql, call);
    const chain = [place.copy];
    let { identity, copy: outermost } = place;
    while (identity.caller) {
      const caller = await this.places.instance(sql, identity.caller.instanceKey);
      if (!caller) break;
      chain.push(caller);
      [outermost, identity] = [caller, await caller.read(sql, (state) => state.identity)];
    }
    const firstRun = identity.run - (identity.continues?.runs ?? 0);
    return {
      place,
      chain,
      scope: [outermost.partition, call.namespace.id, `${firstRun}:${identity.workflowId}`, place.key],
    };
  }
}
