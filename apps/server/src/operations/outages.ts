import { Injectable, Logger, type OnModuleInit } from '@nestjs/common';
import { Counter, Gauge } from 'prom-client';
import { Database } from '../database/database.ts';
import { Polls } from '../jobs/polls.ts';
import { KeySource } from '../storage/key-source.ts';
import { Shutdown } from '../support/shutdown.ts';
import { Metrics } from './metrics.ts';

/** What the rest of a node does when its database goes away and comes back. */
@Injectable()
export class Outages implements OnModuleInit {
  private readonly logger = new Logger('Database');

  constructor(
    private readonly database: Database,
    private readonly keys: KeySource,
    private readonly polls: Polls,
    private readonly metrics: Metrics,
    private readonly shutdown: Shutdown,
  ) {}

  onModuleInit(): void {
    const { database, logger } = this;
    const registers = [this.metrics.registry];
    const up: Gauge = new Gauge({
      name: 'millrace_database_up',
      help: '1 while a host of the database takes writes',
      registers,
      collect: () => up.set(Number(!database.isAway)),
    });
    const settled = new Counter({
      name: 'millrace_doubtful_commits_total',
      help: 'Commits that got no answer or no confirmation, by what had become of them',
      labelNames: ['outcome'],
      registers,
    });
    for (const outcome of ['committed', 'rolled_back', 'unknown']) settled.inc({ outcome }, 0);

    database
      .on('lost', () => this.keys.forgetAll())
      .on('settled', (outcome) => settled.inc({ outcome }))
      .on('away', (reason) => logger.error(`The database is away, so calls get 503 until it is back. ${reason}`))
      .on('back', (host) => {
        logger.warn(`The database takes writes at ${host}.`);
        this.polls.lookAgain();
      });
    this.shutdown.signal.addEventListener('abort', () => database.hurry());
  }
}
