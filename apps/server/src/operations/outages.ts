import { Injectable, Logger, type OnModuleInit } from '@nestjs/common';
import { Counter, Gauge } from 'prom-client';
import { Namespaces } from '../access/namespaces.service.ts';
import { Database } from '../database/database.ts';
import { Catalogs } from '../deployments/catalog.ts';
import { Models } from '../deployments/models.ts';
import { ProcessDiagrams } from '../deployments/process-diagrams.ts';
import { InstanceStore } from '../instances/instance-store.ts';
import { Polls } from '../jobs/polls.ts';
import { KeySource } from '../storage/key-source.ts';
import { Shutdown } from '../support/shutdown.ts';
import { Metrics } from './metrics.ts';

/** What the rest of a node does when its database goes away and comes back. */
@Injectable()
export class Outages implements OnModuleInit {
  private readonly logger = new Logger('Database');
  /** They may hold a commit that was seen and then lost in a failover, whose keys and revisions are given out again. */
  private readonly memories: { forgetAll(): void }[];

  constructor(
    private readonly database: Database,
    private readonly polls: Polls,
    private readonly metrics: Metrics,
    private readonly shutdown: Shutdown,
    keys: KeySource,
    namespaces: Namespaces,
    catalogs: Catalogs,
    models: Models,
    diagrams: ProcessDiagrams,
    instances: InstanceStore,
  ) {
    this.memories = [keys, namespaces, catalogs, models, diagrams, instances];
  }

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
      .on('lost', () => {
        for (const memory of this.memories) memory.forgetAll();
      })
      .on('settled', (outcome) => settled.inc({ outcome }))
      .on('away', (reason) => logger.error(`The database is away, so calls get 503 until it is back. ${reason}`))
      .on('back', (host) => {
        logger.warn(`The database takes writes at ${host}.`);
        this.polls.lookAgain();
      });
    this.shutdown.signal.addEventListener('abort', () => database.hurry());
  }
}
