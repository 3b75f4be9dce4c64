import { boundary, catching, end, flows, gateway, job, on, script, start, tag } from '@millrace/engine/diagrams';
import { expect, it, onTestFinished } from 'vitest';
import { repairDatabase, verifyDatabase } from '../index.ts';
import { setAsideIn, spoilHistory, spoilState } from '../spec-support/damage.ts';
import { inLine, PATIENTLY, times, useNodes } from '../spec-support/nodes.ts';
import { deployOffice, LABEL, userTask } from '../spec-support/office.ts';

const cluster = useNodes(1, { testClock: true });

const repair = () => repairDatabase({ dataDir: '', databaseUrl: cluster.databaseUrl });
const verify = () => verifyDatabase({ dataDir: '', databaseUrl: cluster.databaseUrl });

const OWN = 'key BETWEEN $1 AND $1::bigint + 131071';
const effect = (id: string) => job(id, { extensions: tag('millrace:effect', { role: 'retryable' }) });

/** It waits for a job with an effect, a task, a timer and a message at once, and is parked too. */
const EVERYTHING = [
  start('start'),
  gateway('parallel', 'fork'),
  effect('pay'),
  userTask('check'),
  catching('wait', on.timer('PT1H')),
  catching('hear', on.message('go')),
  script('fail', 'x', 'assert(1, false)'),
  flows('start fork pay', 'fork check', 'fork wait', 'fork hear', 'fork fail'),
].join('');

it('rebuilds every kind of row and the state as they were, and says what it has repaired', async () => {
  const damages = [
    `UPDATE instance SET state = 'rubbish' WHERE key = $1`,
    `UPDATE instance SET status = 'completed', workflow_id = 'other', label = 'rubbish', namespace_id = 0 WHERE key = $1`,
    'DELETE FROM instance WHERE key = $1',
    'DELETE FROM instance_part WHERE instance_key = $1',
    'UPDATE instance_part SET state_version = 1000 WHERE instance_key = $1',
    ...['job', 'task', 'timer', 'subscription', 'incident', 'effect', 'task_record', 'search_attribute'].map(
      (table) => `DELETE FROM ${table} WHERE ${OWN}`,
    ),
    `UPDATE timer SET due_at = '2099-01-01' WHERE ${OWN}`,
    `UPDATE timer SET held_by = -1 WHERE ${OWN}`,
    `UPDATE task_record SET name = 'Other' WHERE ${OWN}`,
    `UPDATE job SET key = key + 1000 WHERE ${OWN}`,
  ];
  const tenant = await cluster.tenant();
  await deployOffice(tenant, EVERYTHING, LABEL + tag('millrace:searchAttribute', { name: 'amount', value: '=amount' }));
  const input = { key: 'k', title: 'Paper', amount: 40, large: 'x'.repeat(20_000) };
  const started = await times(damages.length + 1, (index) => tenant.start(`w${index}`, input));
  const read = () => Promise.all(started.map(({ workflowId }) => tenant.sdk.get(workflowId)));
  const before = await read();
  for (const [index, damage] of damages.entries()) await cluster.query(damage, [started[index].executionId]);
  const { differences: found } = await verify();

  const { repaired, differences } = await repair();

  const damaged = new Set(started.slice(0, -1).map(({ executionId }) => executionId));
  expect(new Set(found.map(({ executionId }) => executionId))).toEqual(damaged);
  expect([repaired, differences]).toEqual([found, []]);
  expect(await read()).toEqual(before);
  expect((await tenant.sdk.searchAudit({ action: 'instance.repair' })).items).toHaveLength(damages.length);
  expect(await repair()).toMatchObject({ repaired: [], differences: [] });
});

it('takes back what it has repaired, keeps leases, and makes up for what lost rows have missed', async () => {
  const tenant = await cluster.tenant();
  const hearing = boundary('hear', 'pay', on.message('go'), false) + end('heard') + flows('hear heard');
  await tenant.deploy(inLine(effect('pay')) + hearing);
  const kept = await tenant.start('kept', { key: 'kept' });
  const lease = await tenant.job('pay');
  const lost = await tenant.start('lost', { key: 'lost' });
  const { operationKey } = await tenant.job('pay');
  await spoilState(cluster, kept.executionId);
  await setAsideIn(tenant, 'kept');
  for (const table of ['job', 'subscription'])
    await cluster.query(`DELETE FROM ${table} WHERE ${OWN}`, [lost.executionId]);
  await tenant.sdk.publish({ name: 'go', correlationKey: 'lost', ttl: '1h' });

  expect(await repair()).toMatchObject({ differences: [] });

  await tenant.sdk.completeJob(lease.key, { leaseToken: lease.leaseToken });
  await tenant.advance('PT1M');
  expect(await tenant.sdk.get('kept')).toMatchObject({ status: 'completed', parked: false });
  expect(await tenant.events('lost', 'MessageReceived')).toHaveLength(1);
  expect(await tenant.job('pay')).toMatchObject({ workflowId: 'lost', operationKey, attempt: 2 });
});

it('makes a node drop the wrong state that it has in memory', async () => {
  const tenant = await cluster.tenant();
  await tenant.deploy(inLine(job('first'), job('second')));
  const { executionId } = await tenant.start('a', { payee: 'Alice' });
  const [{ state }] = await cluster.query('SELECT state FROM instance WHERE key = $1', [executionId]);
  const altered = Buffer.from(state.toString('latin1').replace('Alice', 'Alize'), 'latin1');
  await cluster.query('UPDATE instance SET state = $2 WHERE key = $1', [executionId, altered]);
  const { key, leaseToken, variables } = await tenant.job('first');
  expect(variables).toEqual({ payee: 'Alize' });

  await repair();

  await tenant.sdk.completeJob(key, { leaseToken });
  expect((await tenant.job('second')).variables).toEqual({ payee: 'Alice' });
});

it('loses no command that a server commits while it works', async () => {
  const tenant = await cluster.tenant();
  await tenant.deploy(inLine(job('work')));
  const started = await times(8, (index) => tenant.start(`w${index}`));
  // No command puts this column right.
  for (const { executionId } of started)
    await cluster.query(`UPDATE instance SET task_queue = 'wrong' WHERE key = $1`, [executionId]);
  const progress = { isOver: false };
  const signalling = started.map(async ({ workflowId }) => {
    let sent = 0;
    for (; !progress.isOver; sent++) await tenant.sdk.signal(workflowId, { name: 'note' });
    return sent;
  });

  const { repaired, differences } = await repair().finally(() => (progress.isOver = true));

  const sent = await Promise.all(signalling);
  expect([repaired.length, differences]).toEqual([8, []]);
  expect(await times(8, async (index) => (await tenant.events(`w${index}`, 'MessageKept')).length)).toEqual(sent);
  expect((await verify()).differences).toEqual([]);
});

it('leaves alone an instance whose history is damaged or has lost its end, and repairs the others', async () => {
  const tenant = await cluster.tenant();
  await tenant.deploy(inLine(job('work')));
  const [spoilt, cut, other] = await times(3, async (index) => (await tenant.start(`w${index}`)).executionId);
  await tenant.sdk.signal('w1', { name: 'acknowledged' });
  await spoilHistory(cluster, spoilt);
  const [last] = await cluster.query('SELECT * FROM history WHERE instance_key = $1 ORDER BY last_event DESC LIMIT 1', [
    cut,
  ]);
  await cluster.query('DELETE FROM history WHERE instance_key = $1 AND last_event = $2', [cut, last.last_event]);
  onTestFinished(async () => {
    const columns = Object.keys(last);
    const places = columns.map((_, index) => `$${index + 1}`);
    await cluster.query(`INSERT INTO history (${columns.join()}) VALUES (${places.join()})`, Object.values(last));
  });
  await spoilState(cluster, other);

  const { repaired, differences } = await repair();

  expect(repaired).toMatchObject([{ workflowId: 'w2' }]);
  const refusals = differences.filter(({ what }) => what.startsWith('It was not repaired'));
  expect(Object.fromEntries(refusals.map(({ workflowId, what }) => [workflowId, what]))).toEqual({
    w0: expect.stringContaining('cannot be read after event 0'),
    w1: expect.stringContaining(`ends at event ${last.last_event - 1} of ${last.last_event}`),
  });
  expect(await cluster.query('SELECT FROM instance WHERE key = $1 AND rebuilds = 0', [cut])).toHaveLength(1);
});

it('removes rows that belong to no instance, and corrects the tallies once, though two repairs race', async () => {
  const tenant = await cluster.tenant();
  await tenant.deploy(inLine(job('tallied')));
  const { executionId } = await tenant.start('a');
  await cluster.query(
    `INSERT INTO child (key, partition, namespace_id, element_id, created_at)
     SELECT key + (1::bigint << 60), partition, namespace_id, element_id, created_at FROM job WHERE ${OWN}`,
    [executionId],
  );
  expect(await repair()).toMatchObject({
    repaired: [{ what: 'It has rows, but no row in "instance".' }],
    differences: [],
  });

  const miscount = `UPDATE tally SET count = count + 2 WHERE measure = 'activeAt' AND subject = 'tallied' RETURNING 1`;
  await expect.poll(() => cluster.query(miscount), PATIENTLY).toHaveLength(1);
  const repairs = await times(2, repair);

  expect(repairs.flatMap(({ repaired }) => repaired)).toMatchObject([{ what: expect.stringContaining('2 more') }]);
  expect((await verify()).differences).toEqual([]);
});
