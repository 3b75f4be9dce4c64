import type { Restoration } from '@millrace/api';
import { Injectable } from '@nestjs/common';
import { Gauge } from 'prom-client';
import { recordAudit } from '../audit/record.ts';
import { Database } from '../database/database.ts';
import { conflict } from '../http/api-error.ts';
import type { Call } from '../http/endpoint.ts';
import { Metrics } from '../operations/metrics.ts';
import { Idempotency } from '../receipts/idempotency.ts';
import { SetupError } from '../setup-error.ts';
import { report } from '../support/report.ts';
import { Shutdown } from '../support/shutdown.ts';
import { Clock, toRfc3339 } from '../time/clock.ts';
import { exportFrom } from './export.ts';
import { Pause } from './pause.ts';
import { readRestoration, recordResumption } from './restorations.sql.ts';

const THE_SERVER = { kind: 'server', id: 'all namespaces' } as const;

@Injectable()
export class BackupService {
  private isExporting = false;

  constructor(
    private readonly database: Database,
    private readonly pause: Pause,
    private readonly idempotency: Idempotency,
    private readonly clock: Clock,
    private readonly shutdown: Shutdown,
    { registry }: Metrics,
  ) {
    const gauge: Gauge = new Gauge({
      name: 'millrace_paused',
      help: '1 from a restore until someone resumes the server',
      registers: [registry],
      collect: () => gauge.set(Number(pause.isOn)),
    });
  }

  /** One at a time, since each keeps a connection that searches would use. */
  async *export(call: Call<'exportDatabase'>): AsyncGenerator<Buffer> {
    if (this.isExporting) {
      throw conflict('EXPORT_RUNNING', 'This node is sending an export already. Ask again when that has ended.');
    }
    this.isExporting = true;
    let hasBegun = false;
    try {
      await this.database.transaction((sql) =>
        recordAudit(sql, call, this.clock.now(), { action: 'server.export', subject: THE_SERVER }),
      );
      for await (const bytes of exportFrom(this.database)) {
        if (this.shutdown.signal.aborted) throw new Error('The server is stopping');
        hasBegun = true;
        yield bytes;
      }
    } catch (error) {
      // The caller then sees only a broken connection.
      if (hasBegun) report('An export broke off', error);
      throw error instanceof SetupError ? conflict('EXPORT_REFUSED', error.message) : error;
    } finally {
      this.isExporting = false;
    }
  }

  restoration(): Promise<Restoration> {
    return this.database.transaction(readRestoration);
  }

  async resume(call: Call<'resumeServer'>): Promise<Restoration> {
    const answer = await this.idempotency.once(call, async (_manager, sql) => {
      const now = this.clock.now();
      if (!(await recordResumption(sql, toRfc3339(now)))) {
        throw conflict('NOT_PAUSED', 'This server is not paused after a restore, so there is nothing to resume.');
      }
      await recordAudit(sql, call, now, { action: 'server.resume', subject: THE_SERVER, reason: call.body.reason });
      return readRestoration(sql);
    });
    // The answer may be a stored one, to the resumption of an earlier restore.
    await this.pause.look();
    return answer;
  }
}
