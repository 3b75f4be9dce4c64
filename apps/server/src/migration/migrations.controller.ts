import type { ResponseOf } from '@millrace/api';
import { Controller } from '@nestjs/common';
import { Endpoint, Input, type Call } from '../http/endpoint.ts';
import { DryRuns } from './dry-runs.ts';
import { MigrationsService } from './migrations.service.ts';

@Controller()
export class MigrationsController {
  constructor(
    private readonly migrations: MigrationsService,
    private readonly dryRuns: DryRuns,
  ) {}

  @Endpoint('migrateWorkflow')
  migrate(@Input() call: Call<'migrateWorkflow'>): Promise<ResponseOf<'migrateWorkflow'>> {
    return call.body.dryRun ? this.dryRuns.ofWorkflow(call) : this.migrations.migrate(call);
  }

  @Endpoint('planMigration')
  plan(@Input() call: Call<'planMigration'>): Promise<ResponseOf<'planMigration'>> {
    return this.dryRuns.plan(call);
  }

  @Endpoint('checkMigration')
  check(@Input() call: Call<'checkMigration'>): Promise<ResponseOf<'checkMigration'>> {
    return this.dryRuns.ofFilter(call);
  }
}
