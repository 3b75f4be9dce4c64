import type { AuditEntry, Page } from '@millrace/api';
import { Controller, Res } from '@nestjs/common';
import type { FastifyReply } from 'fastify';
import { csvOf, type CsvColumns } from '../http/csv.ts';
import { sendStream } from '../http/download.ts';
import { Endpoint, Input, type Call } from '../http/endpoint.ts';
import { allPages } from '../http/paging.ts';
import { AuditLog } from './audit-log.ts';

const COLUMNS: CsvColumns<AuditEntry> = {
  at: ({ at }) => at,
  by: ({ by }) => by.id,
  byName: ({ by }) => by.name,
  action: ({ action }) => action,
  subjectKind: ({ subject }) => subject.kind,
  subject: ({ subject }) => subject.id,
  executionId: ({ subject }) => subject.executionId,
  reason: ({ reason }) => reason,
  details: ({ details }) => JSON.stringify(details),
};

@Controller()
export class AuditController {
  constructor(private readonly log: AuditLog) {}

  @Endpoint('searchAudit')
  search(@Input() { namespace, body }: Call<'searchAudit'>): Promise<Page<AuditEntry>> {
    return this.log.search(namespace, body);
  }

  @Endpoint('exportAudit')
  export(@Input() call: Call<'exportAudit'>, @Res() reply: FastifyReply): Promise<void> {
    const pages = allPages(call, (paging) => this.log.search(call.namespace, { ...call.query, ...paging }));
    return sendStream(reply, 'audit.csv', csvOf(COLUMNS, pages));
  }
}
