import type { ResponseOf } from '@millrace/api';
import { Controller } from '@nestjs/common';
import { Endpoint, Input, type Call } from '../http/endpoint.ts';
import { HistoryReader } from './history-reader.ts';
import { WorkflowsService } from './workflows.service.ts';

@Controller()
export class WorkflowsController {
  constructor(
    private readonly workflows: WorkflowsService,
    private readonly histories: HistoryReader,
  ) {}

  @Endpoint('startWorkflow')
  start(@Input() call: Call<'startWorkflow'>): Promise<ResponseOf<'startWorkflow'>> {
    return this.workflows.start(call);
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
