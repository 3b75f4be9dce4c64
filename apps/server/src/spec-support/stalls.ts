import { expect, onTestFinished } from 'vitest';
import { PATIENTLY, type Cluster } from './nodes.ts';

const BLOCKED = `
  SELECT FROM pg_stat_activity
  WHERE datname = current_database() AND backend_type = 'client backend' AND wait_event_type = 'Lock'`;

export interface Stall {
  /** Resolves once so many transactions wait for a lock. */
  holds(count: number): Promise<void>;
  release(): Promise<void>;
}

/** Stops every transaction at its write to this table: it has read, locked and decided, and has not committed. */
export async function stallAt(cluster: Cluster, table: string): Promise<Stall> {
  const letGo = await cluster.hold(`LOCK TABLE ${table} IN SHARE MODE`);
  let released: Promise<void> | undefined;
  const release = () => (released ??= letGo());
  onTestFinished(release);
  const blocked = async () => (await cluster.query(BLOCKED)).length;
  return { holds: (count) => expect.poll(blocked, PATIENTLY).toBeGreaterThanOrEqual(count), release };
}
