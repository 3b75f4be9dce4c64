import { Injectable } from '@nestjs/common';
import { Counter, Gauge, Registry } from 'prom-client';
import { Peers } from '../cluster/peers.ts';
import { Polls } from '../jobs/polls.ts';

/** This node's own counts. `/metrics` needs no credential, so nothing here names a tenant or a process. */
@Injectable()
export class Metrics {
  readonly registry = new Registry();
  readonly commits = this.counter('commits', 'Transactions of the write path');
  readonly commands = this.counter('commands', 'Commands that were recorded in a history');
  readonly versionConflicts = this.counter(
    'version_conflicts',
    'Commands that lost the version check, and were decided again',
  );
  readonly closedInstances = this.counter('closed_instances', 'Instances that ended');
  readonly failedFollowUps = this.counter(
    'failed_follow_ups',
    'Tries of a follow-up that failed, and will be repeated',
  );
  readonly sweptFollowUps = this.counter('swept_follow_ups', 'Follow-ups that were left waiting, and taken over here');
  readonly alarms = this.counter('alarms', 'Timers, start timers and ends of leases that were rung');
  readonly futileAlarms = this.counter('futile_alarms', 'Of those, the ones that were gone, or not yet due');
  readonly setAside = this.counter('set_aside', 'Instances that this node has set aside');
  readonly setAsideNow = new Gauge({
    name: 'millrace_set_aside_instances',
    help: 'Instances that are set aside now, in the whole database',
    registers: [this.registry],
  });

  constructor(polls: Polls, peers: Peers) {
    this.gauge('millrace_nodes', 'Nodes that share the work, as this one sees it', () => peers.working().length);
    this.gauge('millrace_waiting_polls', 'Polls for jobs that are open now', () => polls.size);
    this.gauge('process_resident_memory_bytes', 'Resident memory', () => process.memoryUsage.rss());
  }

  private counter(name: string, help: string): Counter {
    return new Counter({ name: `millrace_${name}_total`, help, registers: [this.registry] });
  }

  private gauge(name: string, help: string, read: () => number): void {
    const gauge: Gauge = new Gauge({ name, help, registers: [this.registry], collect: () => gauge.set(read()) });
  }
}
