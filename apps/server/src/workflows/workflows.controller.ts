import { routes, type ResponseOf } from '@millrace/api';
import { Controller } from '@nestjs/common';
import { Endpoint, Input, receiptOf, type Call } from '../http/endpoint.ts';
import { eachAlone } from '../http/several.ts';
import type { Receipt } from '../receipts/receipt.ts';
import { HistoryReader } from './history-reader.ts';
import { Results } from './results.ts';
import { WorkflowsService } from './workflows.service.ts';

/** A key for the whole call stands for each item that has none of its own. */
function receiptByPlace(call: Call<'startWorkflows'>, place: number, body: unknown): Receipt | undefined {
  const { namespace, principal, idempotencyKey: key } = call;
  return key === undefined
    ? undefined
    : receiptOf({ namespace, principal, id: String(place) }, routes.startWorkflows, key, body);
}

@Controller()
export class WorkflowsController {
  constructor(
    private readonly workflows: WorkflowsService,
    private readonly results: Results,
    private readonly histories: HistoryReader,
  ) {}

  @Endpoint('startWorkflow')
  start(@Input() call: Call<'startWorkflow'>): Promise<ResponseOf<'startWorkflow'>> {
    return this.workflows.start(call);
  }

  @Endpoint('startWorkflows')
  async startMany(@Input() call: Call<'startWorkflows'>): Promise<ResponseOf<'startWorkflows'>> {
    const results = eachAlone(
      call.body.workflows,
      'Starting one of several',
      async ({ idempotencyKey: key, ...body }, place) => {
        const receipt =
          key === undefined ? receiptByPlace(call, place, body) : receiptOf(call, routes.startWorkflow, key, body);
        return { status: 201, workflow: await this.workflows.start({ ...call, body, receipt }) } as const;
      },
    );
    return { results: await results };
  }

  @Endpoint('awaitWorkflows')
  awaitMany(@Input() call: Call<'awaitWorkflows'>): Promise<ResponseOf<'awaitWorkflows'>> {
    return this.results.ofMany(call);
  }

  @Endpoint('getWorkflow')
  get(@Input() call: Call<'getWorkflow'>): Promise<ResponseOf<'getWorkflow'>> {
    return this.workflows.get(call);
  }

  @Endpoint('getHistory')
  history(@Input() call: Call<'getHistory'>): Promise<ResponseOf<'getHistory'>> {
    return this.histories.read(call);
  }

  @Endpoint('signalWorkflow')
  signal(@Input() call: Call<'signalWorkflow'>): Promise<ResponseOf<'signalWorkflow'>> {
    return this.workflows.signal(call);
  }

  @Endpoint('queryWorkflow')
  query(@Input() call: Call<'queryWorkflow'>): Promise<ResponseOf<'queryWorkflow'>> {
    return this.workflows.query(call);
  }

  @Endpoint('updateWorkflow')
  update(@Input() call: Call<'updateWorkflow'>): Promise<ResponseOf<'updateWorkflow'>> {
    return this.workflows.update(call);
  }
}
