import type { CockpitChange } from '@millrace/api';
import type { InstanceState } from '@millrace/engine';
import { Injectable } from '@nestjs/common';
import type { InstanceRef } from '../../instances/derived-rows.ts';
import { Routine } from '../../support/routine.ts';
import { Shutdown } from '../../support/shutdown.ts';
import { Commits } from '../../write-path/commits.ts';

export interface CockpitNews extends CockpitChange {
  namespaceId: number;
}

/** Both lists together must fit into one hint to the other nodes. */
const MAX_PROCESSES = 5;
const MAX_INSTANCES = 50;
const GATHER_MS = 100;
const APART_MS = 1000;
const IDLE_MS = 60_000;

function union(one: string[] | undefined, other: string[] | undefined, most: number): string[] | undefined {
  const all = one && other && new Set([...one, ...other]);
  return all && all.size <= most ? [...all] : undefined;
}

export const mergeChanges = (
  one: CockpitChange = { processes: [], instances: [] },
  other: CockpitChange,
): CockpitChange => ({
  processes: union(one.processes, other.processes, MAX_PROCESSES),
  instances: union(one.instances, other.instances, MAX_INSTANCES),
});

/** What a batch means for cockpits. */
export class BatchCockpitNews {
  readonly news: Required<CockpitNews>[] = [];

  add({ key, namespaceId }: InstanceRef, { identity }: InstanceState): void {
    let news = this.news.find((one) => one.namespaceId === namespaceId);
    if (!news) this.news.push((news = { namespaceId, processes: [], instances: [] }));
    news.processes.push(identity.definition.processId);
    news.instances.push(key);
  }
}

/** Gathers what this node changes, and passes it on at most once a second. */
@Injectable()
export class CockpitDigest {
  private readonly pending = new Map<number, CockpitChange>();
  private sentAt = -Infinity;

  constructor(
    private readonly commits: Commits,
    shutdown: Shutdown,
  ) {
    const sending = new Routine('Telling cockpits', IDLE_MS, shutdown, () => Promise.resolve(this.send()));
    commits.on('cockpit', (news) => {
      this.pending.set(news.namespaceId, mergeChanges(this.pending.get(news.namespaceId), news));
      sending.runWithin(Math.max(GATHER_MS, this.sentAt + APART_MS - performance.now()));
    });
  }

  private send(): void {
    if (this.pending.size === 0) return;
    const digest = [...this.pending].map(([namespaceId, change]) => ({ namespaceId, ...change }));
    this.pending.clear();
    this.sentAt = performance.now();
    this.commits.emit('cockpitDigest', digest);
  }
}
