import type { Operation, OperationItem, ResponseOf } from '@millrace/api';
import { Controller, Res } from '@nestjs/common';
import type { FastifyReply } from 'fastify';
import { csvOf, type CsvColumns } from '../http/csv.ts';
import { sendStream } from '../http/download.ts';
import { Endpoint, Input, type Call } from '../http/endpoint.ts';
import { allPages } from '../http/paging.ts';
import { OperationMoves } from './moves.ts';
import { OperationReader } from './operation-reader.ts';
import { Previews } from './previews.ts';
import { Proposals } from './proposals.ts';
import { OperationSettings } from './settings.ts';

const COLUMNS: CsvColumns<OperationItem> = {
  position: ({ position }) => position,
  workflowId: ({ workflowId }) => workflowId,
  executionId: ({ executionId }) => executionId,
  result: ({ result }) => result,
  at: ({ at }) => at,
  code: ({ refusal }) => refusal?.code,
  detail: ({ refusal }) => refusal?.detail,
  newExecutionId: ({ newExecutionId }) => newExecutionId,
};

@Controller()
export class BulkController {
  constructor(
    private readonly previews: Previews,
    private readonly proposals: Proposals,
    private readonly moves: OperationMoves,
    private readonly reader: OperationReader,
    private readonly settings: OperationSettings,
  ) {}

  @Endpoint('previewOperation')
  preview(@Input() call: Call<'previewOperation'>): Promise<ResponseOf<'previewOperation'>> {
    return this.previews.ofPlan(call);
  }

  @Endpoint('tryOperation')
  try(@Input() call: Call<'tryOperation'>): Promise<ResponseOf<'tryOperation'>> {
    return this.previews.ofOperation(call);
  }

  @Endpoint('proposeOperation')
  propose(@Input() call: Call<'proposeOperation'>): Promise<Operation> {
    return this.proposals.propose(call);
  }

  @Endpoint('searchOperations')
  search(@Input() call: Call<'searchOperations'>): Promise<ResponseOf<'searchOperations'>> {
    return this.reader.search(call);
  }

  @Endpoint('getOperation')
  get(@Input() call: Call<'getOperation'>): Promise<Operation> {
    return this.reader.get(call);
  }

  @Endpoint('searchOperationItems')
  items(@Input() { namespace, id, body }: Call<'searchOperationItems'>): Promise<ResponseOf<'searchOperationItems'>> {
    return this.reader.items(namespace, id, body);
  }

  @Endpoint('exportOperationItems')
  export(@Input() call: Call<'exportOperationItems'>, @Res() reply: FastifyReply): Promise<void> {
    const pages = allPages(call, (paging) => this.reader.items(call.namespace, call.id, { ...call.query, ...paging }));
    return sendStream(reply, `operation-${call.id}.csv`, csvOf(COLUMNS, pages));
  }

  @Endpoint('approveOperation')
  approve(@Input() call: Call<'approveOperation'>): Promise<Operation> {
    return this.moves.make('approve', call);
  }

  @Endpoint('rejectOperation')
  reject(@Input() call: Call<'rejectOperation'>): Promise<Operation> {
    return this.moves.make('reject', call);
  }

  @Endpoint('withdrawOperation')
  withdraw(@Input() call: Call<'withdrawOperation'>): Promise<Operation> {
    return this.moves.make('withdraw', call);
  }

  @Endpoint('pauseOperation')
  pause(@Input() call: Call<'pauseOperation'>): Promise<Operation> {
    return this.moves.make('pause', call);
  }

  @Endpoint('resumeOperation')
  resume(@Input() call: Call<'resumeOperation'>): Promise<Operation> {
    return this.moves.make('resume', call);
  }

  @Endpoint('stopOperation')
  stop(@Input() call: Call<'stopOperation'>): Promise<Operation> {
    return this.moves.make('stop', call);
  }

  @Endpoint('getOperationSettings')
  getSettings(@Input() call: Call<'getOperationSettings'>): Promise<ResponseOf<'getOperationSettings'>> {
    return this.settings.get(call);
  }

  @Endpoint('setOperationSettings')
  setSettings(@Input() call: Call<'setOperationSettings'>): Promise<ResponseOf<'setOperationSettings'>> {
    return this.settings.set(call);
  }
}
