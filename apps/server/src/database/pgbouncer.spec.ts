import { job } from '@millrace/engine/diagrams';
import { afterAll, beforeAll, describe, expect, it, onTestFinished } from 'vitest';
import { Daemons } from '../../../../e2e/support/daemons.ts';
import { PGBOUNCER, startPgBouncer } from '../../../../e2e/support/pgbouncer.ts';
import { createDatabase } from '../../../../e2e/support/postgres.ts';
import { verifyDatabase } from '../index.ts';
import { inLine, metric, nodeOn, PATIENTLY, times, useNodes } from '../spec-support/nodes.ts';

describe.skipIf(!PGBOUNCER)('behind PgBouncer in transaction mode', () => {
  let daemons: Daemons;
  let pooledUrl: string;
  afterAll(() => daemons.stop());
  const cluster = useNodes(0);
  beforeAll(async () => {
    daemons = new Daemons();
    // So few that the nodes' connections must share them.
    pooledUrl = await startPgBouncer(daemons, cluster.databaseUrl, { poolSize: 4 });
    cluster.nodes.push(...(await times(2, () => nodeOn(pooledUrl, { directUrl: cluster.databaseUrl }))));
  });

  it('runs workflows, searches and background work on two nodes', async () => {
    const tenant = await cluster.tenant();
    const other = tenant.via(cluster.nodes[1]);
    await tenant.deploy(inLine(job('work')));
    await times(30, (index) => (index % 2 ? tenant : other).start(`w-${index}`));

    await tenant.sdk.setOperationSettings({ requiresApproval: false, reason: 'A test' });
    const action = { type: 'modify', variables: { marked: true } };
    const body = { filter: `status = 'running'`, action, reason: 'A test' };
    const { id } = await tenant.people.admin.call('proposeOperation', { body });
    await expect.poll(async () => (await other.sdk.getOperation(id)).status, PATIENTLY).toBe('completed');
    const workers = [tenant, other].map(({ sdk }) => sdk.work({ work: async () => ({ worked: true }) }));
    for (const worker of workers) onTestFinished(() => worker.stop());

    for (const result of await times(30, (index) => other.sdk.result(`w-${index}`)))
      expect(result).toMatchObject({ status: 'completed', variables: { marked: true, worked: true } });
    expect(await verifyDatabase({ dataDir: '', databaseUrl: pooledUrl })).toEqual({ instances: 30, differences: [] });
  });

  it('lets the nodes hear each other', async () => {
    for (const node of cluster.nodes) await expect.poll(() => metric(node, 'nodes'), PATIENTLY).toBe(2);
  });

  it('asks for DATABASE_DIRECT_URL, and for one that leads to the same database', async () => {
    const another = await createDatabase();
    onTestFinished(another.drop);
    await expect(nodeOn(pooledUrl)).rejects.toThrow('Set DATABASE_DIRECT_URL');
    await expect(nodeOn(pooledUrl, { directUrl: pooledUrl.replace('postgres:', 'postgresql:') })).rejects.toThrow(
      'DATABASE_DIRECT_URL leads to a pooler',
    );
    await expect(nodeOn(pooledUrl, { directUrl: another.url })).rejects.toThrow('different databases');
  });
});
