import { boundary, catching, end, flows, job, on, processOf, sequence, start } from '@millrace/engine/diagrams';
import { expect, it } from 'vitest';
import { inLine, PATIENTLY, refusal, times, useNodes } from '../spec-support/nodes.ts';

const cluster = useNodes(2);
const waiting = inLine(catching('wait', on.message('paid')));

/** With several partitions, a mailbox and its subscribers mostly live apart. */
async function deployed(content: string, partitions = 8, ...others: string[]) {
  const tenant = await cluster.tenant({ partitions });
  await tenant.deploy(content, ...others);
  const both = cluster.nodes.map((node) => tenant.via(node));
  return { tenant, either: (index: number) => both[index % 2] };
}

it.each([1, 8])('meets a subscription that commits at the same moment (%i partitions)', async (partitions) => {
  const { tenant, either } = await deployed(waiting, partitions);
  await times(100, (index) =>
    Promise.all([
      either(index).start(`w${index}`, { key: index }),
      either(index + 1).sdk.publish({
        name: 'paid',
        correlationKey: `${index}`,
        ttl: '1h',
        variables: { got: index },
      }),
    ]),
  );
  const results = await times(100, (index) => either(index).sdk.result(`w${index}`));
  expect(results.map(({ variables }) => variables.got)).toEqual([...results.keys()]);
  expect(await tenant.count(`status = 'completed'`)).toBe(100);
});

it('gives each of many messages with one key to exactly one of many instances', async () => {
  const { either } = await deployed(waiting);
  await times(450, (index) =>
    Promise.all([
      either(index).start(`w${index}`, { key: 'k' }),
      either(index + 1).sdk.publish({ name: 'paid', correlationKey: 'k', ttl: '1h', variables: { got: index } }),
    ]),
  );
  const results = await times(450, (index) => either(index).sdk.result(`w${index}`));
  expect(new Set(results.map(({ variables }) => variables.got)).size).toBe(450);
});

it('delivers a long backlog, in order, to a subscription that repeats', async () => {
  const { tenant } = await deployed(
    inLine(job('work')) + boundary('note', 'work', on.message('note'), false) + end('noted') + flows('note noted'),
  );
  for (let index = 0; index < 230; index++)
    await tenant.sdk.publish({ name: 'note', correlationKey: 'k', ttl: '1h', variables: { index } });
  await tenant.start('w', { key: 'k' });
  await expect.poll(async () => (await tenant.sdk.get('w')).variables.index, PATIENTLY).toBe(229);
  expect((await tenant.events('w', 'MessageReceived')).map(({ variables }) => variables.index)).toEqual([
    ...Array(230).keys(),
  ]);
});

it('frees a message whose subscriber has gone for the next', async () => {
  const { tenant, either } = await deployed(waiting);
  await times(40, async (index) => {
    await tenant.start(`first${index}`, { key: index });
    await tenant.start(`second${index}`, { key: index });
    await Promise.all([
      either(0).sdk.publish({ name: 'paid', correlationKey: index }),
      either(1).post(`/workflows/first${index}/terminate`, { reason: 'r' }),
    ]);
  });
  await expect.poll(() => tenant.count(`status = 'completed'`), PATIENTLY).toBe(40);
});

it('starts one instance for a key at a time, and the next as soon as that one is seen to have ended', async () => {
  const { tenant, either } = await deployed(sequence(start('start', on.message('order')), job('work')));
  const sent = await times(10, (index) => either(index).sdk.publish({ name: 'order', correlationKey: 'k' }));
  expect(sent.filter(({ recipients }) => recipients === 1)).toHaveLength(1);
  for (let round = 1; round <= 10; round++) {
    const { key, leaseToken } = await tenant.job('work');
    expect(await tenant.count()).toBe(round);
    await tenant.sdk.completeJob(key, { leaseToken });
    expect(await either(1).sdk.publish({ name: 'order', correlationKey: 'k' })).toMatchObject({ recipients: 1 });
  }
});

it('takes one of the messages that share an id, and one of those that share an idempotency key', async () => {
  const { tenant, either } = await deployed(sequence(start('start', on.message('order')), end('end')));
  const byId = await times(10, (index) =>
    either(index).post('/messages', { name: 'order', messageId: 'm', ttl: '1h' }),
  );
  const byKey = await times(10, (index) => either(index).post('/messages', { name: 'order' }, { idempotencyKey: 'k' }));
  expect(byId.filter(({ status }) => status !== 200)).toMatchObject(Array(9).fill(refusal(409, 'MESSAGE_EXISTS')));
  expect(new Set(byKey.map(({ body }) => JSON.stringify(body))).size).toBe(1);
  await expect.poll(() => cluster.query('SELECT FROM follow_up'), PATIENTLY).toEqual([]);
  expect(await tenant.count()).toBe(2);
});

it('broadcasts a signal once to everyone who waits, and not to what it makes wait', async () => {
  const twice = inLine(catching('first', on.signal('go')), catching('second', on.signal('go')));
  const { tenant } = await deployed(
    twice,
    8,
    processOf('started', sequence(start('signalled', on.signal('go')), end('over'))),
  );
  await times(600, (index) => tenant.start(`w${index}`));
  expect(await tenant.sdk.broadcast({ name: 'go' })).toMatchObject({ recipients: 601 });
  await expect.poll(() => cluster.query('SELECT FROM follow_up'), PATIENTLY).toEqual([]);
  expect(await cluster.query(`SELECT count(*) FROM subscription WHERE element_id = 'second'`)).toEqual([
    { count: '600' },
  ]);
  expect(await tenant.count(`status = 'completed'`)).toBe(1);
});
