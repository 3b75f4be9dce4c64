import type { CompleteTaskRequest, Page, ResponseOf, Task, TaskResult } from '@millrace/api';
import { findWait, rightsOn, type Actor, type InstanceCommand } from '@millrace/engine';
import type { JsonObject } from '@millrace/feel';
import { checkSubmission } from '@millrace/forms';
import { Injectable } from '@nestjs/common';
import type { Bind } from '../database/query.ts';
import type { Sql } from '../database/sql.ts';
import type { Call } from '../http/endpoint.ts';
import { FormRefused } from '../http/form-refused.ts';
import { problemOf } from '../http/problems.ts';
import { actorOf } from '../inbox/actors.ts';
import { tasksWhere } from '../inbox/audience.ts';
import { WaitSearch } from '../instances/wait-search.ts';
import { Idempotency } from '../receipts/idempotency.ts';
import { receiptForRequest } from '../receipts/receipt.ts';
import { Clock } from '../time/clock.ts';
import type { Caller } from '../write-path/requests.ts';
import { TaskCommands } from './task-commands.ts';
import { taskDataOf, TaskForms, type TaskData } from './task-forms.ts';
import { taskView } from './task-view.ts';

@Injectable()
export class TasksService {
  constructor(
    private readonly waits: WaitSearch,
    private readonly forms: TaskForms,
    private readonly commands: TaskCommands,
    private readonly idempotency: Idempotency,
    private readonly clock: Clock,
  ) {}

  search({ namespace, principal, body }: Call<'searchTasks'>): Promise<Page<Task>> {
    const actor = actorOf(principal);
    const isTheirs = (bind: Bind): string =>
      `${tasksWhere.heldBy(actor, bind)} OR ${tasksWhere.offeredTo(actor, bind)}`;
    const where = actor.isProgram || actor.supervises ? undefined : isTheirs;
    return this.waits.find<'task', Task>('task', namespace, { ...body, where }, ({ executionId, state, wait }) => {
      const data = taskDataOf(state, wait);
      const task = taskView(executionId, state, wait);
      if (actor.isProgram) return { ...task, variables: data.visible };
      return async (sql) => ({ ...task, variables: (await this.forms.of(sql, data)).shown });
    });
  }

  complete(call: Caller, { revision, variables = {} }: CompleteTaskRequest): Promise<ResponseOf<'completeTask'>> {
    const actor = actorOf(call.principal);
    return this.commands.send(call, (serial) => async (sql, copy): Promise<InstanceCommand> => {
      const data = await copy.read(sql, (state) => {
        const task = findWait(state, 'task', serial);
        const isDecidable = task && rightsOn(task, actor).complete && (revision ?? task.revision) === task.revision;
        return isDecidable ? taskDataOf(state, task) : undefined;
      });
      // Without data, the engine refuses. Its reason matters more than the form's, and gives nothing of the form away.
      const accepted = data ? await this.accept(sql, data, actor, variables) : {};
      return { type: 'CompleteTask', serial, revision, actor, variables: accepted };
    });
  }

  async completeSeveral(call: Call<'completeTasks'>): Promise<ResponseOf<'completeTasks'>> {
    const { receipt, body } = call;
    // This only binds the key to its body. Each task has a receipt of its own, in the commit that completes it.
    if (receipt) await this.idempotency.once(call, () => ({}));
    const results = body.tasks.map(async ({ key, ...request }, index): Promise<TaskResult> => {
      const own = receipt && receiptForRequest([receipt.id], String(index), request);
      try {
        await this.complete({ ...call, id: key, receipt: own }, request);
        return { key, problem: null };
      } catch (error) {
        return { key, problem: problemOf(error, `Completing task ${key}`).document };
      }
    });
    return { results: await Promise.all(results) };
  }

  private async accept(sql: Sql, data: TaskData, actor: Actor, submitted: JsonObject): Promise<JsonObject> {
    const { schema, isGenerated, shown } = await this.forms.of(sql, data);
    // A generated form is a guess at what a person needs. A program knows what the process expects.
    if (isGenerated && actor.isProgram) return submitted;
    const { variables, problems } = checkSubmission(schema, shown, submitted, {
      now: this.clock.now(),
      stored: data.visible,
    });
    if (problems.length > 0) throw new FormRefused(problems);
    return variables;
  }
}
