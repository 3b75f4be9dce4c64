import type { Excerpt, InstanceChild, InstanceDetail, InstanceMoment, ResponseOf } from '@millrace/api';
import { Injectable } from '@nestjs/common';
import { Database } from '../database/database.ts';
import { statement } from '../database/sql.ts';
import { invalid } from '../http/api-error.ts';
import type { Call } from '../http/endpoint.ts';
import { allPages } from '../http/paging.ts';
import { decodeLabel } from '../inbox/case-label.ts';
import { IS_LEASED } from '../queues/rules.ts';
import { lastKeyOf } from '../storage/keys.ts';
import { WorkflowsService } from '../workflows/workflows.service.ts';
import { choiceAt } from './choices.ts';
import { Excerpter, type Finder, type Stretch } from './excerpt.ts';
import { exportLines } from './export.ts';
import { Histories, type Asking, type Located } from './histories.ts';
import { Path } from './path.ts';
import { callAt, Relatives } from './relatives.ts';
import { stateView } from './state-view.ts';
import { timelineFinder } from './timeline.ts';
import { changeAt } from './variables.ts';

const LEASES = statement<InstanceDetail['leases'][number]>(`
  SELECT key, worker FROM (SELECT * FROM job WHERE partition = $1 AND key BETWEEN $2 AND $3 OFFSET 0) own
  WHERE ${IS_LEASED} ORDER BY key`);

@Injectable()
export class InspectionService {
  constructor(
    private readonly database: Database,
    private readonly histories: Histories,
    private readonly relatives: Relatives,
    private readonly workflows: WorkflowsService,
  ) {}

  async detail(call: Call<'getInstance'>): Promise<InstanceDetail> {
    const instance = await this.histories.locate(call);
    const { key, partition, workflowId, run, events, label } = instance;
    const workflow = await this.workflows.get({ ...call, id: workflowId, query: { executionId: key } });
    return this.database.transaction(async (sql) => ({
      ...workflow,
      run,
      events,
      title: decodeLabel(label).title ?? null,
      targetTime: instance.targetAt?.toISOString() ?? null,
      runs: await this.relatives.runsAround(sql, call.namespace, instance),
      leases: await sql.run(LEASES, partition, key, lastKeyOf(key)),
    }));
  }

  async state(call: Call<'getInstanceState'>): Promise<InstanceMoment> {
    const instance = await this.histories.locate(call);
    const { event = instance.events } = call.query;
    if (event > instance.events) {
      const detail = `This instance has no event ${event}. Give a number from 1 to ${instance.events}.`;
      throw invalid('NO_SUCH_EVENT', detail);
    }
    const path = new Path();
    const replay = await this.histories.replay(call, instance, (step) => path.note(step), event);
    return stateView(instance, replay, path, call.query);
  }

  async timeline(call: Call<'getInstanceTimeline'>): Promise<ResponseOf<'getInstanceTimeline'>> {
    const instance = await this.histories.locate(call);
    return this.excerpt(call, instance, timelineFinder(instance.key, call.query));
  }

  async variable(call: Call<'getVariableHistory'>): Promise<ResponseOf<'getVariableHistory'>> {
    return this.excerpt(call, await this.histories.locate(call), (replay) => changeAt(replay, call.query.name));
  }

  async choices(call: Call<'getInstanceChoices'>): Promise<ResponseOf<'getInstanceChoices'>> {
    return this.excerpt(call, await this.histories.locate(call), (replay) => choiceAt(replay, call.query.elementId));
  }

  async children(call: Call<'getInstanceChildren'>): Promise<Excerpt<InstanceChild>> {
    const instance = await this.histories.locate(call);
    const calls = await this.excerpt(call, instance, (replay) => callAt(replay, call.query.elementId));
    return { ...calls, items: await this.relatives.withRuns(call.namespace, instance, calls.items) };
  }

  async *export(call: Call<'exportHistory'>): AsyncGenerator<string> {
    const instance = await this.histories.locate(call);
    const pages = allPages(call, ({ cursor }) => this.histories.page(instance, cursor, instance.events));
    yield* exportLines(call.namespace.name, instance, pages);
  }

  private async excerpt<Item>(
    call: Asking & { query: Stretch },
    instance: Located,
    find: Finder<Item>,
  ): Promise<Excerpt<Item>> {
    const excerpter = new Excerpter<Item>(call.query);
    await this.histories.replay(call, instance, (replay) => {
      const make = find(replay);
      if (make) excerpter.offer(replay.number, make);
    });
    return excerpter.result();
  }
}
