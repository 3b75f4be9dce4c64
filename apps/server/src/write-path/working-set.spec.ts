import { job } from '@millrace/engine/diagrams';
import pg from 'pg';
import { expect, it, onTestFinished } from 'vitest';
import { Sql } from '../database/sql.ts';
import { InstanceStore } from '../instances/instance-store.ts';
import { inLine, useNodes } from '../spec-support/nodes.ts';
import { splitKey } from '../storage/keys.ts';
import { WorkingSet } from './working-set.ts';

const cluster = useNodes(1);

it('a second claim sees the job that another batch has made since the first', async () => {
  const tenant = await cluster.tenant();
  await tenant.deploy(inLine(job('first'), job('second')));
  const { executionId } = await tenant.start('a');
  const client = new pg.Client(cluster.databaseUrl);
  await client.connect();
  onTestFinished(() => client.end());
  const sql = new Sql(client);
  const set = new WorkingSet(sql, splitKey(executionId).partition, new InstanceStore(), true);
  await set.loadMore([executionId], new Set());

  const { key, leaseToken } = await tenant.job('first');
  await tenant.post(`/jobs/${key}/complete`, { leaseToken });
  await set.loadMore([executionId], new Set());

  const waits = await set.copies.get(executionId)?.read(sql, (state) => Object.values(state.waits));
  expect(waits).toMatchObject([{ jobType: 'second' }]);
});
