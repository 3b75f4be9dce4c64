// The checker against servers that are known to be wrong.
import { randomBytes } from 'node:crypto';
import { expect, it, onTestFinished } from 'vitest';
import { createDatabase } from '../../support/postgres.ts';
import { FaultyNode } from './node.ts';
import { buildWithPlant } from './plants.ts';
import { beforeCommit } from './traps.ts';
import { startWorkload, type WorkloadOptions } from './workload.ts';

const SLOW = { timeout: 240_000 };
/** No lease needs to run out here, and no call to time out. */
const LEASE_MS = 30_000;

async function startPlanted(plant: string, count: number, options: Omit<WorkloadOptions, 'urls' | 'apiKey'>) {
  const { command, remove } = await buildWithPlant(plant);
  onTestFinished(remove);
  const { url: databaseUrl, drop } = await createDatabase();
  onTestFinished(drop);
  const apiKey = randomBytes(24).toString('hex');
  const nodes = await Promise.all(
    Array.from({ length: count }, () => FaultyNode.prepare({ command, databaseUrl, apiKey })),
  );
  for (const node of nodes) onTestFinished(() => node.dispose());
  await Promise.all(nodes.map(({ program }) => program.start()));
  const workload = await startWorkload({ urls: nodes.map(({ url }) => url), apiKey, leaseMs: LEASE_MS, ...options });
  onTestFinished(() => workload.dispose());
  return { nodes, workload };
}

it('catches a server that answers before its commit', SLOW, async () => {
  const options = { sagas: 4, allowed: 0, partitions: 1, workers: 1 };
  const { nodes, workload } = await startPlanted('answer-before-commit', 1, options);
  const { program, toDatabase } = nodes[0] as FaultyNode;

  toDatabase.setTrap(beforeCommit(() => 'silence'));
  workload.allow(1);
  expect(await workload.until(() => workload.acknowledged === 1)).toBe(true);
  await program.kill();
  toDatabase.setTrap(undefined);
  toDatabase.cut();
  await program.start();
  const { findings } = await workload.finish();

  expect(findings).toContainEqual(expect.objectContaining({ kind: 'start-lost', saga: 'saga-0' }));
  // The sagas that began afterwards met no fault, and are not blamed.
  expect(findings.filter(({ saga }) => saga !== 'saga-0')).toEqual([]);
});

it('catches a server that does not check versions', SLOW, async () => {
  const options = { sagas: 40, workers: 1, patienceMs: 30_000 };
  const { workload } = await startPlanted('no-version-check', 2, options);

  // Some will never end. What is asserted is damage that no further waiting would mend.
  await workload.until(() => workload.acknowledged === 120 && workload.ended >= 3);
  workload.giveUp();
  const { findings } = await workload.finish();

  // The second writer's events take the place of the first's, or their numbers overlap.
  expect(findings.filter(({ kind }) => kind === 'completion-lost' || kind === 'broken-history')).not.toEqual([]);
});
