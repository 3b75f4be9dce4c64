import type { ResponseOf } from '@millrace/api';
import { Controller, Res } from '@nestjs/common';
import type { FastifyReply } from 'fastify';
import { sendStream } from '../http/download.ts';
import { Endpoint, Input, type Call } from '../http/endpoint.ts';
import { InspectionService } from './inspection.service.ts';

@Controller()
export class InspectionController {
  constructor(private readonly inspection: InspectionService) {}

  @Endpoint('getInstance')
  get(@Input() call: Call<'getInstance'>): Promise<ResponseOf<'getInstance'>> {
    return this.inspection.detail(call);
  }

  @Endpoint('getInstanceState')
  state(@Input() call: Call<'getInstanceState'>): Promise<ResponseOf<'getInstanceState'>> {
    return this.inspection.state(call);
  }

  @Endpoint('getInstanceTimeline')
  timeline(@Input() call: Call<'getInstanceTimeline'>): Promise<ResponseOf<'getInstanceTimeline'>> {
    return this.inspection.timeline(call);
  }

  @Endpoint('getVariableHistory')
  variable(@Input() call: Call<'getVariableHistory'>): Promise<ResponseOf<'getVariableHistory'>> {
    return this.inspection.variable(call);
  }

  @Endpoint('getInstanceChoices')
  choices(@Input() call: Call<'getInstanceChoices'>): Promise<ResponseOf<'getInstanceChoices'>> {
    return this.inspection.choices(call);
  }

  @Endpoint('getInstanceChildren')
  children(@Input() call: Call<'getInstanceChildren'>): Promise<ResponseOf<'getInstanceChildren'>> {
    return this.inspection.children(call);
  }

  @Endpoint('exportHistory')
  export(@Input() call: Call<'exportHistory'>, @Res() reply: FastifyReply): Promise<void> {
    return sendStream(reply, `history-${call.id}.jsonl`, this.inspection.export(call));
  }
}
