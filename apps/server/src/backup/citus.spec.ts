import { Readable } from 'node:stream';
import { job } from '@millrace/engine/diagrams';
import pg from 'pg';
import { describe, expect, it, onTestFinished } from 'vitest';
import { CITUS_URL, createCitusDatabase } from '../../../../e2e/support/citus.ts';
import { distributeDatabase, exportDatabase, importDatabase, verifyDatabase } from '../index.ts';
import { inLine, send, Tenant, times } from '../spec-support/nodes.ts';
import { at, emptyDatabase, exportOf, nodeForTest, query, restored } from './backup.fixture.ts';
import { readExport } from './export-file.ts';

const PASS_ON = (from: number, to: number) => `
  BEGIN; DELETE FROM start_lock WHERE partition = ${from};
  INSERT INTO start_lock VALUES (1, 1, 'token', ${to}, '', ''); COMMIT`;

describe.skipIf(!CITUS_URL)('with CITUS_URL', () => {
  it('moves to Citus and back, and exports one moment of all its workers', { timeout: 300_000 }, async () => {
    const plain = await emptyDatabase();
    const node = await nodeForTest(plain);
    await send(`${node.url}/v1/namespaces`, 'POST', { name: 'wide', partitions: 8 });
    const tenant = new Tenant(node, 'wide');
    await tenant.deploy(inLine(job('charge')));
    await times(16, (index) => tenant.start(`order-${index}`));
    const { url, drop } = await createCitusDatabase(CITUS_URL!);
    onTestFinished(drop);

    await importDatabase(at(url), Readable.from([await exportOf(plain)]));
    const { workers } = await distributeDatabase({ ...at(url), shards: 2 });

    const onCitus = await nodeForTest(url);
    const moved = tenant.via(onCitus);
    await moved.sdk.resumeServer({ reason: 'Moved' });
    const { key, leaseToken } = await moved.job('charge');
    await moved.sdk.completeJob(key, { leaseToken });
    const back = await restored(await exportOf(url));
    expect(back.leftOut).toEqual([]);
    expect(await verifyDatabase(at(back.url))).toEqual({ instances: 16, differences: [] });
    expect(await query(back.url, `SELECT FROM instance WHERE status = 'completed'`)).toHaveLength(1);
    await onCitus.close();

    // One row goes to and fro between two workers. Snapshots of two moments would have it twice, or not at all.
    const [here, there] = workers.map(({ partitions }) => partitions[0]);
    const client = new pg.Client(url);
    await client.connect();
    await client.query(PASS_ON(there, here));
    const stop = new AbortController();
    const passing = (async () => {
      while (!stop.signal.aborted) await client.query(`${PASS_ON(here, there)}; ${PASS_ON(there, here)}`);
    })().finally(() => client.end());
    const counts = [];
    try {
      while (counts.length < 8) {
        const { tables } = await readExport(exportDatabase(at(url)), undefined, async ({ manifest }) => manifest);
        counts.push(tables.find(({ name }) => name === 'start_lock')?.rows);
      }
    } finally {
      stop.abort();
      await passing;
    }
    expect(counts).toEqual([1, 1, 1, 1, 1, 1, 1, 1]);
  });
});
