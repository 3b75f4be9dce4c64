import type { Workflow } from '@millrace/api';
import { activeElements, openWaits, outcomeOf, rootVariables, type InstanceState } from '@millrace/engine';
import { Injectable } from '@nestjs/common';
import { partitionOf, type Namespace } from '../access/namespace.ts';
import { Database } from '../database/database.ts';
import type { Sql } from '../database/sql.ts';
import { unknownWorkflow } from '../http/api-error.ts';
import type { Call } from '../http/endpoint.ts';
import { InstanceStore } from '../instances/instance-store.ts';
import { findRuns, type RunRef } from '../instances/runs.ts';
import { latestEffects } from '../ledger/effect-view.ts';
import { waitKey } from '../storage/keys.ts';
import { Batcher, type Entry } from '../support/batcher.ts';
import { distinct, must } from '../support/collections.ts';
import { toRfc3339 } from '../time/clock.ts';

interface Question extends RunRef {
  /** The asker has no use for a workflow that is still running. */
  onlyIfClosed: boolean;
}

type Answer = Workflow | 'running' | 'unknown';

const MAX_BATCH = 100;

function workflowOf(executionId: string, state: InstanceState): Workflow {
  const { workflowId, definition, taskQueue, caller } = state.identity;
  const incidents = openWaits(state, 'incident').map(({ serial, elementId, code, message, owner }) => ({
    key: waitKey(executionId, serial),
    elementId,
    code,
    message,
    owner,
  }));
  return {
    workflowId,
    executionId,
    workflowType: definition.processId,
    version: definition.version,
    taskQueue,
    status: state.status,
    outcome: outcomeOf(state),
    parked: incidents.length > 0,
    startTime: toRfc3339(state.startedAt),
    closeTime: state.status === 'running' ? null : toRfc3339(state.clock),
    variables: rootVariables(state),
    active: activeElements(state),
    incidents,
    effects: latestEffects(state),
    cancelRequested: state.ending !== undefined,
    suspended: null,
    hindrances: [],
    parent: caller ? { workflowId: caller.workflowId, executionId: caller.instanceKey } : null,
  };
}

/** Reads workflows, many to a transaction. */
@Injectable()
export class WorkflowReader {
  private readonly batcher = new Batcher<Question, Answer>(MAX_BATCH, (partition, entries) =>
    this.answer(partition, entries),
  );

  constructor(
    private readonly database: Database,
    private readonly store: InstanceStore,
  ) {}

  /** With `onlyIfClosed`, nothing for one that is running. */
  async read({ namespace, id, query }: Call<'getWorkflow'>, onlyIfClosed: boolean): Promise<Workflow | undefined> {
    const question = { namespaceId: namespace.id, workflowId: id, executionId: query.executionId, onlyIfClosed };
    const answer = await this.batcher.submit(partitionOf(namespace, id), question);
    if (answer === 'unknown') throw unknownWorkflow(id, query.executionId);
    return answer === 'running' ? undefined : answer;
  }

  /** Looks at the state of the latest run. */
  inspect<Result>(namespace: Namespace, workflowId: string, view: (state: InstanceState) => Result): Promise<Result> {
    const partition = partitionOf(namespace, workflowId);
    return this.database.transaction(async (sql) => {
      const [run] = await findRuns(sql, partition, [{ namespaceId: namespace.id, workflowId }]);
      if (!run) throw unknownWorkflow(workflowId);
      return this.store.view(
        sql,
        must((await this.store.load(sql, partition, [run.key])).get(run.key), 'instance'),
        view,
      );
    });
  }

  private async answer(partition: number, entries: Entry<Question, Answer>[]): Promise<never[]> {
    const questions = entries.map(({ item }) => item);
    const answers = await this.database.transaction((sql) => this.load(sql, partition, questions));
    for (const [index, { resolve }] of entries.entries()) resolve(must(answers[index], 'answer'));
    return [];
  }

  private async load(sql: Sql, partition: number, questions: Question[]): Promise<Answer[]> {
    const found = (await findRuns(sql, partition, questions)).map((run, index) => {
      if (!run) return 'unknown';
      return questions[index]?.onlyIfClosed && run.status === 'running' ? 'running' : run;
    });
    const keys = distinct(found.flatMap((run) => (typeof run === 'string' ? [] : [run.key])));
    const copies = await this.store.load(sql, partition, keys);
    const view = (key: string): Promise<Workflow> =>
      this.store.view(sql, must(copies.get(key), 'instance'), (state) => workflowOf(key, state));
    const answers: Answer[] = [];
    for (const run of found) answers.push(typeof run === 'string' ? run : await view(run.key));
    return answers;
  }
}
