import type { ResponseOf } from '@millrace/api';
import { Controller } from '@nestjs/common';
import { Endpoint, Input, type Call } from '../http/endpoint.ts';
import { Actions } from './actions.service.ts';

@Controller()
export class ActionsController {
  constructor(private readonly actions: Actions) {}

  @Endpoint('performAction')
  perform(@Input() call: Call<'performAction'>): Promise<ResponseOf<'performAction'>> {
    const { action, executionId, reason } = call.body;
    return this.actions.perform(call, { workflowId: call.id, executionId }, action, reason);
  }

  @Endpoint('previewAction')
  preview(@Input() call: Call<'previewAction'>): Promise<ResponseOf<'previewAction'>> {
    const { action, executionId } = call.body;
    return this.actions.preview(call, { workflowId: call.id, executionId }, action);
  }

  @Endpoint('resetWorkflow')
  reset(@Input() call: Call<'resetWorkflow'>): Promise<ResponseOf<'resetWorkflow'>> {
    const { reason, ...point } = call.body;
    return this.actions.perform(call, { workflowId: call.id }, { type: 'reset', ...point }, reason);
  }

  @Endpoint('modifyWorkflow')
  async modify(@Input() call: Call<'modifyWorkflow'>): Promise<ResponseOf<'modifyWorkflow'>> {
    const { reason, ...changes } = call.body;
    await this.actions.perform(call, { workflowId: call.id }, { type: 'modify', ...changes }, reason);
    return {};
  }

  @Endpoint('cancelWorkflow')
  async cancel(@Input() call: Call<'cancelWorkflow'>): Promise<ResponseOf<'cancelWorkflow'>> {
    await this.actions.perform(call, { workflowId: call.id }, { type: 'cancel' }, call.body.reason);
    return {};
  }

  @Endpoint('terminateWorkflow')
  async terminate(@Input() call: Call<'terminateWorkflow'>): Promise<ResponseOf<'terminateWorkflow'>> {
    await this.actions.perform(call, { workflowId: call.id }, { type: 'terminate' }, call.body.reason);
    return {};
  }
}
