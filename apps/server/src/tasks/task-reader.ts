import type { TaskDetail } from '@millrace/api';
import { evolve, findWait, rightsOn, type Actor, type InstanceState } from '@millrace/engine';
import { Injectable } from '@nestjs/common';
import { Database } from '../database/database.ts';
import type { Sql } from '../database/sql.ts';
import type { Call } from '../http/endpoint.ts';
import { actorOf, isPersonId } from '../inbox/actors.ts';
import { Places, type Place } from '../inbox/cases/places.ts';
import { InboxItems } from '../inbox/lists/items.ts';
import { completionOf } from '../inbox/task-records.ts';
import { wholeHistory } from '../instances/history.ts';
import { must } from '../support/collections.ts';
import { approvalOf } from './approval-view.ts';
import { Drafts } from './drafts.ts';
import { filledIn, taskDataOf, TaskForms, type TaskData } from './task-forms.ts';

const NO_RIGHTS = { claim: false, release: false, reassign: false, delegate: false, schedule: false, complete: false };

/** A task that has ended is shown as it was then, not with what the instance has learnt since. */
async function dataAtEnd(sql: Sql, { copy, serial }: Place): Promise<TaskData> {
  let state: InstanceState | undefined;
  for await (const { at, event } of wholeHistory(sql, copy)) {
    const isEnd = (event.type === 'TaskCompleted' || event.type === 'TaskCanceled') && event.serial === serial;
    if (isEnd && state) return taskDataOf(state, must(findWait(state, 'task', serial), 'task before its end'));
    state = evolve(state, event, at);
  }
  throw new Error(`Invariant broken: the history of instance ${copy.key} has no end of task ${serial}`);
}

@Injectable()
export class TaskReader {
  constructor(
    private readonly database: Database,
    private readonly places: Places,
    private readonly items: InboxItems,
    private readonly forms: TaskForms,
    private readonly drafts: Drafts,
  ) {}

  async get(call: Call<'getTask'>): Promise<TaskDetail> {
    const task = await this.database.snapshot(async (sql) =>
      this.read(sql, await this.places.ofKind(sql, call, 'task'), actorOf(call.principal)),
    );
    await this.items.withNames(call.namespace.id, [task.assignee, task.delegatedBy]);
    return task;
  }

  private async read(sql: Sql, place: Place, actor: Actor): Promise<TaskDetail> {
    const {
      key,
      copy,
      serial,
      process,
      ended,
      identity: { starter },
    } = place;
    const data = ended
      ? await dataAtEnd(sql, place)
      : await copy.read(sql, (state) => taskDataOf(state, must(findWait(state, 'task', serial), 'task')));
    const { schema, isGenerated, shown } = await this.forms.of(sql, data);
    const { see: _see, onBehalfOf, ...can } = rightsOn(data.task, actor);
    return {
      ...(await (ended ? this.items.ofEnded(sql, ended) : this.items.taskByKey(sql, key))),
      revision: data.task.revision,
      executionId: copy.key,
      description: process.nodes.get(data.task.elementId)?.documentation ?? null,
      startedBy: starter && isPersonId(starter.id) ? starter.name : null,
      form: schema,
      isFormGenerated: isGenerated,
      variables: ended ? filledIn(schema, shown, completionOf(ended)?.variables) : shown,
      approval: await approvalOf(sql, copy, data),
      onBehalfOf: onBehalfOf && !ended ? { username: onBehalfOf.id, name: onBehalfOf.name } : null,
      can: ended ? NO_RIGHTS : can,
      draft: await this.drafts.find(sql, key, actor.id),
    };
  }
}
