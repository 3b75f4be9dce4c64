import { setTimeout as delay } from 'node:timers/promises';
import type { FaultyDatabase } from './database.ts';
import type { Fate, Link, Trap } from './link.ts';
import type { FaultyNode } from './node.ts';
import { afterAnswer, afterCommit, beforeCommit, type Strike } from './traps.ts';
import type { Workload } from './workload.ts';

export interface Scene {
  workload: Workload;
  nodes: FaultyNode[];
  /** Absent if the database is someone else's. */
  database?: FaultyDatabase;
  /** One of the items, which the seed and the fault's place in the run decide. */
  pick<Item>(this: void, items: Item[]): Item;
}

export interface Fault {
  /** What it needs to itself. Two faults that share nothing may strike together. */
  takes: ('nodes' | 'workers' | 'database' | 'client links' | 'database links')[];
  /** It lasts as long as the server's own time-outs, so the short form leaves it out. */
  isSlow?: true;
  /** Why it cannot strike here, if so. */
  obstacle?(database: FaultyDatabase | undefined): string | undefined;
  /** For one that takes long to set up. Its stretch of sagas waits for this, and then meets the fault from its first call. */
  prepare?(database: FaultyDatabase | undefined): Promise<void>;
  /** Resolves once it is over, with the number of things that it hit. */
  strike(scene: Scene): Promise<number>;
}

const LOSSES = 20;
const NOT_OURS = 'the database at CITUS_URL is not the run’s own';

/** Leaves a trap on these links until it has sprung so many times, or there is no more traffic. */
async function trap(workload: Workload, links: Link[], moment: (strike: Strike) => Trap, fate: Fate, times: number) {
  let hits = 0;
  await new Promise<unknown>((resolve) => {
    const strike = () => {
      if (hits === times) return undefined;
      if (++hits === times) resolve(undefined);
      return fate;
    };
    for (const link of links) link.setTrap(moment(strike));
    void workload.drained().then(resolve);
  });
  for (const link of links) link.setTrap(undefined);
  return hits;
}

const databaseLinks = (nodes: FaultyNode[]) => nodes.map(({ toDatabase }) => toDatabase);
const clientLinks = (nodes: FaultyNode[]) => nodes.map(({ toClients }) => toClients);

export const FAULTS = {
  'kill a node': {
    // A node does not start without its database.
    takes: ['nodes', 'database', 'database links'],
    async strike({ workload, nodes, pick }) {
      const { program, toDatabase } = pick(nodes);
      // It dies with commits on their way, some of which the database has carried out.
      await trap(workload, [toDatabase], pick([beforeCommit, afterCommit]), 'silence', 2);
      await program.kill();
      toDatabase.cut();
      await program.start();
      return 1;
    },
  },
  'kill a worker': {
    takes: ['workers'],
    async strike({ workload, pick }) {
      const worker = pick(workload.workers);
      await worker.kill();
      await worker.start();
      return 1;
    },
  },
  'freeze a node past its leases': {
    takes: ['nodes'],
    async strike({ workload, nodes, pick }) {
      await pick(nodes).frozen(() => delay(workload.leaseMs * 1.5));
      return 1;
    },
  },
  'crash PostgreSQL': {
    takes: ['database', 'database links'],
    obstacle: (database) => (database ? undefined : NOT_OURS),
    async strike({ database }) {
      await database?.cluster.crash();
      await database?.cluster.start();
      return database ? 1 : 0;
    },
  },
  'fill the disk': {
    takes: ['database'],
    obstacle: (database) => (!database ? NOT_OURS : 'refusal' in database.disk ? database.disk.refusal : undefined),
    async prepare(database) {
      if (database && 'fill' in database.disk) await database.disk.fill();
    },
    async strike({ workload, database }) {
      let isOver = false;
      void workload.drained().then(() => (isOver = true));
      return (await database?.starve(LOSSES, () => isOver)) ?? 0;
    },
  },
  'drop answers to clients': {
    takes: ['client links'],
    strike: ({ workload, nodes }) => trap(workload, clientLinks(nodes), afterAnswer, 'cut', LOSSES),
  },
  'drop replies to commits': {
    takes: ['database links'],
    strike: ({ workload, nodes }) => trap(workload, databaseLinks(nodes), afterCommit, 'cut', LOSSES),
  },
  'drop commits': {
    takes: ['database links'],
    strike: ({ workload, nodes }) => trap(workload, databaseLinks(nodes), beforeCommit, 'cut', LOSSES),
  },
  'cut every connection': {
    takes: ['client links', 'database links'],
    strike: async ({ nodes }) =>
      [...clientLinks(nodes), ...databaseLinks(nodes)].reduce((count, link) => count + link.cut(), 0),
  },
  'freeze one node and silence another until the rest have done their work': {
    takes: ['nodes', 'workers', 'database', 'client links', 'database links'],
    isSlow: true,
    async strike({ workload, nodes, pick }) {
      const frozen = pick(nodes);
      const { toDatabase } = pick(nodes.filter((node) => node !== frozen));
      await frozen.frozen(() => {
        toDatabase.silence();
        return workload.drained();
      });
      return 1 + toDatabase.cut('silent');
    },
  },
} satisfies Record<string, Fault>;

export type FaultName = keyof typeof FAULTS;

export const faultNamed = (name: FaultName): Fault => FAULTS[name];

export const faultNames = (withSlow: boolean) =>
  (Object.keys(FAULTS) as FaultName[]).filter((name) => withSlow || !faultNamed(name).isSlow);
