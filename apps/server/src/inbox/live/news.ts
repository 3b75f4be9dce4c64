import type { InstanceState, Wait } from '@millrace/engine';
import { statement, type Sql } from '../../database/sql.ts';
import { waitKey } from '../../storage/keys.ts';
import type { InstanceChange } from '../../write-path/instance-change.ts';
import { candidateTags, groupTag, SUPERVISORS, userTags, type Audience } from '../audience.ts';
import { requesterOf } from '../case-label.ts';

/** That some tasks, incidents or requests have changed, and who may hear of it. With no keys, too many to name. */
export interface News extends Audience {
  namespaceId: number;
  keys: string[];
}

export const MAX_NEWS_KEYS = 50;

const AUDIENCES = statement<{
  key: string;
  namespace_id: number;
  tags: string[];
  barred: string[];
  holders: (string | null)[];
}>(`
  SELECT key, namespace_id, candidates AS tags, barred, ARRAY[assignee, delegated_by] AS holders
  FROM task WHERE partition = $1 AND key = ANY($2::bigint[])
  UNION ALL
  SELECT key, namespace_id, jsonb_build_array(owner_tag), '[]', '{}'
  FROM incident WHERE partition = $1 AND key = ANY($2::bigint[])`);

export function audienceOf(wait: Wait | undefined): Audience | undefined {
  if (wait?.kind === 'incident') return { to: [SUPERVISORS, groupTag(wait.owner)], barred: [] };
  if (wait?.kind !== 'task') return undefined;
  const holders = userTags(wait.assignee, wait.delegatedBy?.id);
  return { to: [SUPERVISORS, ...candidateTags(wait), ...holders], barred: userTags(...(wait.excluded ?? [])) };
}

/** One piece for each audience. */
export function mergeNews(all: Iterable<News>): News[] {
  const merged = new Map<string, News>();
  for (const news of all) {
    const name = JSON.stringify([news.namespaceId, news.to, news.barred]);
    const known = merged.get(name);
    const keys = [...new Set([...(known?.keys ?? []), ...news.keys])];
    const isCountless = known?.keys.length === 0 || news.keys.length === 0 || keys.length > MAX_NEWS_KEYS;
    merged.set(name, { ...news, keys: isCountless ? [] : keys });
  }
  return [...merged.values()];
}

/** What a batch means for inboxes: for those who see an item now, and for those who saw it until now. */
export class BatchNews {
  readonly news: News[] = [];
  private readonly itemKeys: string[] = [];

  add({ copy, touched }: InstanceChange, state: InstanceState): void {
    const { namespaceId } = copy;
    for (const [serial, kind] of touched) {
      if (kind !== 'task' && kind !== 'incident') continue;
      const key = waitKey(copy.key, serial);
      const audience = audienceOf(state.waits[serial]);
      if (audience) this.news.push({ namespaceId, keys: [key], ...audience });
      if (copy.storedVersion > 0) this.itemKeys.push(key);
    }
    const requester = requesterOf(state);
    if (requester !== null) this.news.push({ namespaceId, keys: [copy.key], to: userTags(requester), barred: [] });
  }

  /** Must be started before the rows are written. */
  async readFormerAudiences(sql: Sql, partition: number): Promise<void> {
    for (const row of await sql.runFor(this.itemKeys, AUDIENCES, partition, this.itemKeys)) {
      const to = [SUPERVISORS, ...row.tags, ...userTags(...row.holders)];
      this.news.push({ namespaceId: row.namespace_id, keys: [row.key], to, barred: row.barred });
    }
  }
}
