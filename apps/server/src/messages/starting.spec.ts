import { end, job, on, sequence, start } from '@millrace/engine/diagrams';
import { expect, it } from 'vitest';
import { PATIENTLY, useNodes } from '../spec-support/nodes.ts';

// That a start which is lost comes back with the same id is shown in region/promotion.spec.ts.
const cluster = useNodes(1);

it('starts another workflow, which holds the start lock, when an idempotency key is used again after it has expired', async () => {
  const tenant = await cluster.tenant();
  await tenant.deploy(sequence(start('start', on.message('ordered')), job('work'), end('end')));
  const publish = (idempotencyKey: string) =>
    tenant.sdk.publish({ name: 'ordered', correlationKey: 'k', ttl: '1h' }, { idempotencyKey });
  const finish = async () => {
    const { key, leaseToken, operationKey } = await tenant.job('work');
    await tenant.sdk.completeJob(key, { leaseToken });
    return operationKey;
  };
  await publish('nightly');
  const first = await finish();
  await expect.poll(() => cluster.query('SELECT FROM follow_up'), PATIENTLY).toEqual([]);
  await cluster.query('DELETE FROM receipt');

  expect(await publish('nightly')).toMatchObject({ recipients: 1 });

  expect(await publish('behind the lock')).toMatchObject({ recipients: 0 });
  expect(new Set([first, await finish(), await finish()]).size).toBe(3);
});
