import { Injectable, type OnApplicationBootstrap } from '@nestjs/common';
import { Gauge } from 'prom-client';
import { Database } from '../database/database.ts';
import { statement } from '../database/sql.ts';
import { Metrics } from '../operations/metrics.ts';
import { must } from '../support/collections.ts';
import { Routine } from '../support/routine.ts';
import { Shutdown } from '../support/shutdown.ts';
import { LogTimes } from './log-times.ts';
import { bytesBehind, READ_REPLICATION, type Replication } from './standbys.ts';

const READ = statement<Replication>(READ_REPLICATION);

const EVERY_MS = 1000;
const WITHOUT_STANDBYS_EVERY_MS = 30_000;

/** Shows what a promotion of each standby would lose. While the primary is away, the last reading stays. */
@Injectable()
export class StandbyWatch implements OnApplicationBootstrap {
  private readonly times = new LogTimes();
  private readonly connected: Gauge;
  private readonly bytes: Gauge;
  private readonly seconds: Gauge;

  constructor(
    private readonly database: Database,
    private readonly shutdown: Shutdown,
    { registry }: Metrics,
  ) {
    const gauge = (name: string, help: string): Gauge =>
      new Gauge({ name: `millrace_standby_${name}`, help, labelNames: ['standby'], registers: [registry] });
    this.connected = gauge('connected', 'Whether the standby is connected to the primary');
    this.bytes = gauge('lag_bytes', "How much of the primary's log the standby does not have on disk");
    this.seconds = gauge('lag_seconds', 'How many of the last seconds of acknowledged work the standby may lack');
  }

  onApplicationBootstrap(): void {
    if (this.database.embedded) return;
    const routine = new Routine('Reading the lag of standbys', WITHOUT_STANDBYS_EVERY_MS, this.shutdown, async () => {
      const primary = must((await this.database.transaction((sql) => sql.run(READ)))[0], 'position of the log');
      this.show(primary);
      if (primary.standbys.length > 0) routine.runWithin(EVERY_MS);
    });
    routine.runWithin(0);
  }

  private show(primary: Replication): void {
    const { times } = this;
    times.note(performance.now(), primary.position);
    for (const gauge of [this.connected, this.bytes, this.seconds]) gauge.reset();
    for (const standby of primary.standbys) {
      const labels = { standby: standby.name };
      this.connected.set(labels, Number(standby.isConnected));
      // What is unknown must set off any alert.
      this.bytes.set(labels, bytesBehind(primary, standby) ?? Infinity);
      this.seconds.set(labels, standby.position === null ? Infinity : Math.ceil(times.lagMs(standby.position)) / 1000);
    }
    times.forgetBefore(Math.min(primary.position, ...primary.standbys.map(({ position }) => position ?? Infinity)));
  }
}
