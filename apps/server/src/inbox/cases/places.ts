import type { Process } from '@millrace/bpmn';
import { findWait, type Identity, type TaskWait } from '@millrace/engine';
import { Injectable } from '@nestjs/common';
import type { Sql } from '../../database/sql.ts';
import { statement } from '../../database/sql.ts';
import { Models } from '../../deployments/models.ts';
import { unknownKey } from '../../http/api-error.ts';
import type { InstanceCopy } from '../../instances/instance-copy.ts';
import { InstanceStore } from '../../instances/instance-store.ts';
import { splitKey } from '../../storage/keys.ts';
import { must } from '../../support/collections.ts';
import { taskGone } from '../../tasks/task-gone.ts';
import { keyInPath, type Caller } from '../../write-path/requests.ts';
import { actorOf } from '../actors.ts';
import { isFor, userTags, type Audience } from '../audience.ts';
import { requesterOf } from '../case-label.ts';
import { audienceOf } from '../live/news.ts';
import { audienceOfEnded, findEnded, type EndedTask } from '../task-records.ts';

/** From where a person looks at a case: a task, an incident or their request. To have one is to be allowed there. */
export interface Place {
  kind: 'task' | 'incident' | 'request';
  key: string;
  /** 0 for a request. */
  serial: number;
  elementId: string | null;
  audience: Audience;
  copy: InstanceCopy;
  identity: Identity;
  process: Process;
  /** For a task that is no longer open. */
  ended?: EndedTask;
}

type Spot = Pick<Place, 'kind' | 'elementId' | 'audience' | 'ended'>;

/** The run that a request has come to, however often it has continued as new. */
const LAST_LINK = statement<{ key: string }>(`
  SELECT key FROM instance
  WHERE partition = $1 AND namespace_id = $2 AND workflow_id = $3 AND run >= $4 AND status <> 'continued'
  ORDER BY run LIMIT 1`);

/** The one check of who may see what, for everything that takes the key of a task, an incident or a request. */
@Injectable()
export class Places {
  constructor(
    private readonly store: InstanceStore,
    private readonly models: Models,
  ) {}

  async any(sql: Sql, call: Caller): Promise<Place> {
    const place = await this.find(sql, call, 'item');
    if (place) return place;
    throw unknownKey('item');
  }

  async ofKind(sql: Sql, call: Caller, kind: Place['kind']): Promise<Place> {
    const place = await this.find(sql, call, kind);
    if (place?.kind === kind) return place;
    throw unknownKey(kind);
  }

  async openTask(sql: Sql, call: Caller): Promise<TaskWait> {
    const { copy, serial, ended } = await this.ofKind(sql, call, 'task');
    if (ended) throw taskGone(ended);
    return copy.read(sql, (state) => must(findWait(state, 'task', serial), 'task'));
  }

  /** The caller has checked that the instance is the namespace's own. */
  async instance(sql: Sql, key: string): Promise<InstanceCopy | undefined> {
    return (await this.store.load(sql, splitKey(key).partition, [key])).get(key);
  }

  private async find(sql: Sql, call: Caller, subject: string): Promise<Place | undefined> {
    const { instanceKey, serial } = keyInPath(call, subject);
    const named = await this.instance(sql, instanceKey);
    if (named?.namespaceId !== call.namespace.id) return undefined;
    const copy = serial === 0 ? await this.lastLink(sql, named) : named;
    const spot = serial === 0 ? await this.requestIn(sql, copy, call) : await this.itemIn(sql, copy, call, serial);
    if (!spot) return undefined;
    const identity = await copy.read(sql, (state) => state.identity);
    return {
      ...spot,
      key: call.id,
      serial,
      copy,
      identity,
      process: await this.models.process(sql, identity.definition),
    };
  }

  private async lastLink(sql: Sql, copy: InstanceCopy): Promise<InstanceCopy> {
    const run = await copy.read(sql, ({ status, identity }) => (status === 'continued' ? identity.run : undefined));
    if (run === undefined) return copy;
    const [last] = await sql.run(LAST_LINK, copy.partition, copy.namespaceId, copy.workflowId, run);
    return (last && (await this.instance(sql, last.key))) ?? copy;
  }

  private async requestIn(sql: Sql, copy: InstanceCopy, { principal }: Caller): Promise<Spot | undefined> {
    if ((await copy.read(sql, requesterOf)) !== principal.id) return undefined;
    return { kind: 'request', elementId: null, audience: { to: userTags(principal.id), barred: [] } };
  }

  private async itemIn(
    sql: Sql,
    copy: InstanceCopy,
    { id, principal }: Caller,
    serial: number,
  ): Promise<Spot | undefined> {
    const actor = actorOf(principal);
    const wait = await copy.read(sql, (state) => state.waits[serial]);
    if (!wait) {
      const ended = await findEnded(sql, id, actor);
      return ended && { kind: 'task', elementId: ended.element_id, audience: audienceOfEnded(ended), ended };
    }
    const audience = audienceOf(wait);
    if (!audience || !isFor(audience, actor)) return undefined;
    return { kind: wait.kind === 'task' ? 'task' : 'incident', elementId: wait.elementId, audience };
  }
}
