import type { Migrated } from '@millrace/api';
import type { MigrationReply } from '@millrace/engine';
import { Injectable } from '@nestjs/common';
import { auditOf } from '../audit/record.ts';
import type { Call } from '../http/endpoint.ts';
import { menderOf } from '../inbox/actors.ts';
import { mend } from '../set-aside/mending.ts';
import type { WorkOrder } from '../write-path/orders.ts';
import { requestOf } from '../write-path/requests.ts';
import { Writer } from '../write-path/writer.ts';
import { migrationDetails, migrationOf } from './command.ts';

@Injectable()
export class MigrationsService {
  constructor(private readonly writer: Writer) {}

  /** The same as the action `migrate`, with an answer that says what the migration armed, closed and kept. */
  migrate(call: Call<'migrateWorkflow'>): Promise<Migrated> {
    const { id: workflowId, body, principal } = call;
    const carryOut: WorkOrder['carryOut'] = async (decider, copy, request): Promise<Migrated> => {
      const { reply } = await mend({ decider, copy, request, principal }, async () =>
        decider.apply(copy, await migrationOf(decider, copy, { ...body, by: menderOf(principal) }), request),
      );
      const { fromVersion, notes } = reply as MigrationReply;
      const versions = { fromVersion, version: body.version };
      return { workflowId, executionId: copy.key, ...versions, canMigrate: true, migrated: true, obstacles: [], notes };
    };
    return this.writer.submit({
      ...requestOf(call, { kind: 'work', to: { workflowId }, mends: true, carryOut }, body.reason),
      audit: auditOf(principal, 'instance.migrate', migrationDetails(body)),
    });
  }
}
