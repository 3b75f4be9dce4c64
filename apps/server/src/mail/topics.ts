import type { Column } from '@millrace/api';
import type { Process } from '@millrace/bpmn';
import type { InstanceState, TaskWait } from '@millrace/engine';
import { Injectable } from '@nestjs/common';
import { Database } from '../database/database.ts';
import type { Sql } from '../database/sql.ts';
import { Models } from '../deployments/models.ts';
import { requesterOf } from '../inbox/case-label.ts';
import { stepName } from '../inbox/step-names.ts';
import { InstanceStore } from '../instances/instance-store.ts';
import { splitKey } from '../storage/keys.ts';
import { Clock } from '../time/clock.ts';
import { operationTopic } from './operation-topic.ts';
import { sectionOf, type News } from './news.ts';
import { WORDS } from './words.ts';

/** Who has to act, or asked. More people than these may be able to look. */
export interface Addressees {
  usernames: string[];
  groups: string[];
  /** Kept from it by the four-eyes rule. */
  excluded: string[];
  /** Whoever stands in for this person is kept from it too, though it were their own. */
  notFor?: string;
}

/** A piece of news that is still true, with no more of its case than the inbox's list shows. */
export interface Topic {
  news: News;
  /** Of the step, or of the process for a request. */
  name: string;
  title: string;
  columns: Column[];
  dueAt?: number;
  result?: string;
  to: Addressees;
}

function isStillTrue({ kind, assignee }: News, task: TaskWait, now: number): boolean {
  if (kind === 'due') return (task.dueAt ?? Infinity) <= now;
  if (kind === 'followUp') return (task.followUpAt ?? Infinity) <= now;
  return task.assignee === assignee;
}

function addresseesOf({ assignee, candidateUsers = [], candidateGroups = [], excluded = [] }: TaskWait): Addressees {
  if (assignee === undefined) return { usernames: candidateUsers, groups: candidateGroups, excluded };
  return { usernames: [assignee], groups: [], excluded };
}

function topicOf(news: News, state: InstanceState, process: Process, now: number): Topic | undefined {
  const { workflowId } = state.identity;
  const { title = workflowId, columns = [], result } = state.case ?? {};
  if (sectionOf(news) === 'requests') {
    const [requester, { status }] = [requesterOf(state), state];
    if (requester === null || status === 'running' || status === 'continued') return undefined;
    const to = { usernames: [requester], groups: [], excluded: [] };
    return { news, name: process.name ?? process.id, title, columns, result: result ?? WORDS.status[status], to };
  }
  const wait = state.waits[splitKey(news.key).serial];
  if (wait?.kind === 'incident') {
    const to = { usernames: [], groups: [wait.owner.toLowerCase()], excluded: [] };
    return { news, name: stepName(process, wait.elementId), title, columns, to };
  }
  if (wait?.kind !== 'task' || !isStillTrue(news, wait, now)) return undefined;
  const label = { title: wait.title ?? workflowId, columns: wait.columns ?? [] };
  return { news, name: stepName(process, wait.elementId), ...label, dueAt: wait.dueAt, to: addresseesOf(wait) };
}

@Injectable()
export class Topics {
  constructor(
    private readonly database: Database,
    private readonly store: InstanceStore,
    private readonly models: Models,
    private readonly clock: Clock,
  ) {}

  /** Leaves out what has been done, resolved, handed on or put off since. */
  async current(items: News[]): Promise<Topic[]> {
    const topics: Topic[] = [];
    for (const news of items) {
      const topic = await this.database.transaction((sql) => this.read(sql, news));
      if (topic) topics.push(topic);
    }
    return topics;
  }

  private async read(sql: Sql, news: News): Promise<Topic | undefined> {
    if (news.kind === 'proposed') return operationTopic(sql, news);
    const { partition, instanceKey } = splitKey(news.key);
    const copy = (await this.store.load(sql, partition, [instanceKey])).get(instanceKey);
    if (!copy) return undefined;
    const process = await this.models.process(
      sql,
      await this.store.view(sql, copy, (state) => state.identity.definition),
    );
    // The clock of the node that fired a timer may be a little ahead of this one's.
    return this.store.view(sql, copy, (state) =>
      topicOf(news, state, process, Math.max(this.clock.now(), state.clock)),
    );
  }
}
