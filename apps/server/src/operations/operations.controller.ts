import { openApiDocument } from '@millrace/api';
import { Controller, Header } from '@nestjs/common';
import { Registry } from 'prom-client';
import { Database } from '../database/database.ts';
import { statement } from '../database/sql.ts';
import { ApiError } from '../http/api-error.ts';
import { OpenEndpoint } from '../http/endpoint.ts';
import { Shutdown } from '../support/shutdown.ts';
import { Metrics } from './metrics.ts';

const IS_WRITABLE = statement<{ ok: boolean }>(`SELECT current_setting('transaction_read_only') = 'off' AS ok`);

@Controller()
export class OperationsController {
  private document: object | undefined;
  /** Callers share a check, so that they cannot use up the connections. */
  private check: Promise<boolean> | undefined;

  constructor(
    private readonly database: Database,
    private readonly metrics: Metrics,
    private readonly shutdown: Shutdown,
  ) {}

  @OpenEndpoint('/healthz')
  health(): object {
    return { status: 'ok' };
  }

  @OpenEndpoint('/readyz')
  async readiness(): Promise<object> {
    if (this.shutdown.isDraining) throw new ApiError(503, 'SHUTTING_DOWN', 'This server is stopping. Use another.');
    this.check ??= this.isWritable().finally(() => (this.check = undefined));
    if (await this.check) return { status: 'ready' };
    throw new ApiError(503, 'DATABASE_UNAVAILABLE', 'The database does not answer, or takes no writes. Check it.');
  }

  @OpenEndpoint('/metrics')
  @Header('content-type', Registry.PROMETHEUS_CONTENT_TYPE)
  scrape(): Promise<string> {
    return this.metrics.registry.metrics();
  }

  @OpenEndpoint('/openapi.json')
  openApi(): object {
    return (this.document ??= openApiDocument());
  }

  private async isWritable(): Promise<boolean> {
    if (this.database.isAway) return false;
    const rows = await this.database.transaction((sql) => sql.run(IS_WRITABLE)).catch(() => []);
    return rows[0]?.ok ?? false;
  }
}
