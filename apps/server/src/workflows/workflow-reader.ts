import type { Workflow } from '@millrace/api';
import type { InstanceState } from '@millrace/engine';
import { Injectable } from '@nestjs/common';
import { partitionOf, type Namespace } from '../access/namespace.ts';
import { Database } from '../database/database.ts';
import type { Sql } from '../database/sql.ts';
import { overloaded, unknownWorkflow } from '../http/api-error.ts';
import type { Call } from '../http/endpoint.ts';
import { MAX_PAGE_BYTES } from '../http/paging.ts';
import { InstanceStore } from '../instances/instance-store.ts';
import { findRuns, type RunRef } from '../instances/runs.ts';
import { Limits } from '../limits.ts';
import { Batcher, InOrder, type Entry } from '../support/batcher.ts';
import { distinct, groupBy, must } from '../support/collections.ts';
import { viewOf, type WorkflowView } from './workflow-view.ts';

export type Wanted = Omit<RunRef, 'namespaceId'>;

/** Nothing for a workflow that does not exist. It has no view if that was of no use to the asker. */
export type Reading = { key: string; view?: WorkflowView } | undefined;

interface Question {
  runs: RunRef[];
  onlyIfClosed: boolean;
}

const MAX_QUESTIONS = 100;

/** Reads workflows, many to a transaction. */
@Injectable()
export class WorkflowReader {
  private readonly batcher = new Batcher<Question, Reading[]>(
    () => new InOrder(MAX_QUESTIONS),
    (partition, entries) => this.answer(partition, entries),
  );

  constructor(
    private readonly database: Database,
    private readonly store: InstanceStore,
    private readonly limits: Limits,
  ) {}

  async read({ namespace, id, query: { executionId } }: Call<'getWorkflow'>): Promise<Workflow> {
    const runs = [{ namespaceId: namespace.id, workflowId: id, executionId }];
    const [reading] = await this.ask(partitionOf(namespace, id), { runs, onlyIfClosed: false });
    if (!reading) throw unknownWorkflow(id, executionId);
    return must(reading.view, 'view').workflow;
  }

  /** In the order of `wanted`. Only those that have closed have a view, and no more of them than fill a page. */
  async readClosed(namespace: Namespace, wanted: Wanted[]): Promise<Reading[]> {
    const all = wanted.map(({ workflowId, executionId }, place) => ({
      namespaceId: namespace.id,
      workflowId,
      executionId,
      place,
    }));
    const readings: Reading[] = wanted.map(() => undefined);
    const asked = [...groupBy(all, ({ workflowId }) => partitionOf(namespace, workflowId))].map(
      async ([partition, runs]) => {
        const some = await this.ask(partition, { runs, onlyIfClosed: true });
        for (const [index, { place }] of runs.entries()) readings[place] = some[index];
      },
    );
    await Promise.all(asked);
    return readings;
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

  private async ask(partition: number, question: Question): Promise<Reading[]> {
    if (this.batcher.waiting(partition) >= this.limits.queuedRequests) throw overloaded();
    return this.batcher.submit(partition, question);
  }

  private async answer(partition: number, entries: Entry<Question, Reading[]>[]): Promise<never[]> {
    const questions = entries.map(({ item }) => item);
    const answers = await this.database.pipeline((sql) => this.load(sql, partition, questions));
    for (const [index, { resolve }] of entries.entries()) resolve(must(answers[index], 'answer'));
    return [];
  }

  private async load(sql: Sql, partition: number, questions: Question[]): Promise<Reading[][]> {
    const found = await findRuns(
      sql,
      partition,
      questions.flatMap(({ runs }) => runs),
    );
    const asked = questions.map(({ runs, onlyIfClosed }) =>
      found
        .splice(0, runs.length)
        .map((run) => run && { key: run.key, isWanted: !onlyIfClosed || run.status !== 'running' }),
    );
    const keys = distinct(asked.flat().flatMap((run) => (run?.isWanted ? [run.key] : [])));
    const copies = await this.store.load(sql, partition, keys);
    const answers: Reading[][] = [];
    for (const runs of asked) {
      const readings: Reading[] = [];
      let bytes = 0;
      for (const run of runs) {
        const copy = run?.isWanted && bytes <= MAX_PAGE_BYTES ? must(copies.get(run.key), 'instance') : undefined;
        const view = copy && (await this.store.view(sql, copy, (state) => viewOf(copy.key, state)));
        bytes += view?.bytes ?? 0;
        readings.push(run && { key: run.key, view });
      }
      answers.push(readings);
    }
    return answers;
  }
}
