import {
  call,
  catching,
  definitions,
  end,
  eventSubProcess,
  job,
  on,
  processOf,
  script,
  sequence,
  start,
  tag,
  undoneBy,
} from '@millrace/engine/diagrams';
import { expect, it } from 'vitest';
import { inLine, PATIENTLY, refusal, times, useNodes } from '../spec-support/nodes.ts';

const cluster = useNodes(2, { testClock: true });
const again = (input: string) => end('again', '', { extensions: tag('millrace:continueAsNew', { input }) });
const saga = inLine(job('charge'), job('rest')) + undoneBy('charge', job('refund'));

async function deployed(content: string, ...others: string[]) {
  const tenant = await cluster.tenant();
  await tenant.deploy(content, ...others);
  const both = cluster.nodes.map((node) => tenant.via(node));
  async function work(type: string) {
    const { key, leaseToken } = await tenant.job(type);
    await tenant.sdk.completeJob(key, { leaseToken });
  }
  return { tenant, work, either: (index: number) => both[index % 2] };
}

it('cancels with a reason, compensates, and ends canceled, as does a child that is told to', async () => {
  const calling = call('call', 'child', { extensions: tag('millrace:child', { parentClose: 'cancel' }) });
  const { tenant, work } = await deployed(
    inLine(job('own'), calling) + undoneBy('own', job('undoOwn')),
    processOf('child', saga),
  );
  await tenant.start('w');
  await work('own');
  await work('charge');
  expect(await tenant.post('/workflows/w/cancel')).toMatchObject(refusal(400, 'INVALID_REQUEST', 'reason'));
  await tenant.sdk.cancel('w', { reason: 'The customer asked' });
  expect(await tenant.sdk.get('w')).toMatchObject({ status: 'running', cancelRequested: true, active: ['undoOwn'] });
  await work('undoOwn');
  await work('refund');
  expect(await tenant.count(`status = 'canceled'`)).toBe(2);
  expect(await tenant.events('w', 'CancelRequested')).toMatchObject([{ command: { reason: 'The customer asked' } }]);
});

it('times a workflow out, after compensating', async () => {
  const { tenant, work } = await deployed(saga);
  expect(await tenant.post('/workflows', { workflowType: 'main', timeouts: { run: '0s' } })).toMatchObject(
    refusal(400, 'INVALID_REQUEST', 'timeouts.run'),
  );
  await tenant.sdk.start({ workflowType: 'main', workflowId: 'w', timeouts: { execution: '1h' } });
  await work('charge');
  await tenant.advance('1h');
  await work('refund');
  expect(await tenant.sdk.get('w')).toMatchObject({ status: 'timedOut', outcome: null });
});

it('answers a query, also of a closed workflow, and records nothing', async () => {
  const { tenant } = await deployed(inLine());
  await tenant.start('w', { total: 40, large: 'x'.repeat(9000) });
  const before = await tenant.events('w');
  expect(
    await tenant.sdk.query('w', { expression: '[total * 2, string length(large), workflow.status]' }),
  ).toMatchObject({ result: [80, 9000, 'completed'] });
  expect(await tenant.post('/workflows/w/query', { expression: 'total +' })).toMatchObject(
    refusal(400, 'INVALID_EXPRESSION'),
  );
  expect(await tenant.post('/workflows/none/query', { expression: '1' })).toMatchObject({ status: 404 });
  expect(await tenant.events('w')).toEqual(before);
});

it('validates racing updates against each other, and gives a retry the first result', async () => {
  const { tenant, either } = await deployed(inLine());
  const change = eventSubProcess('change', on.message('add'), false, script('sum', 'total', 'total + amount'));
  const update = tag('millrace:update', { validate: '=total + amount <= 50', result: '=total' });
  const content = definitions(processOf('main', inLine(job('work')) + change)).replace(
    /<zeebe:subscription[^>]*>/,
    update,
  );
  await tenant.sdk.deploy([{ name: 'main.bpmn', content }]);
  await tenant.start('w', { total: 0 });
  const add = (index: number) =>
    either(index).post('/workflows/w/update', { name: 'add', input: { amount: 10 } }, { idempotencyKey: `k${index}` });

  const first = await times(8, add);
  const retried = await times(8, add);

  expect(first.flatMap(({ body }) => body.result ?? []).sort((one, other) => one - other)).toEqual([
    10, 20, 30, 40, 50,
  ]);
  expect(first.filter(({ status }) => status !== 200)).toMatchObject(Array(3).fill(refusal(409, 'UPDATE_REJECTED')));
  expect(retried.map(({ body }) => body)).toEqual(first.map(({ body }) => body));
});

it('loses no signal that races with continue-as-new on two nodes', async () => {
  const { tenant, either } = await deployed(
    sequence(start('start'), catching('tick', on.message('tick')), again('={ key: key, sum: sum + n }')),
  );
  await tenant.start('w', { key: 'k', sum: 0 });
  await times(100, (index) => either(index).sdk.signal('w', { name: 'tick', input: { n: index + 1 } }));
  await expect.poll(async () => (await tenant.sdk.get('w')).variables.sum, PATIENTLY).toBe(5050);
  expect([await tenant.count(`status = 'continued'`), await tenant.count(`status = 'running'`)]).toEqual([100, 1]);
});

it('commits the end of a run and the start of the next together, or neither', async () => {
  const { tenant } = await deployed(sequence(start('start'), job('work'), again('={}')));
  await tenant.start('atomic');
  const { key, leaseToken } = await tenant.job('work');
  await cluster.query(`ALTER TABLE instance ADD CONSTRAINT one_run CHECK (workflow_id <> 'atomic' OR run = 1)`);
  expect(await tenant.post(`/jobs/${key}/complete`, { leaseToken })).toMatchObject({ status: 500 });
  expect(await tenant.count(`status = 'running'`)).toBe(1);
  await cluster.query('ALTER TABLE instance DROP CONSTRAINT one_run');
  await tenant.sdk.completeJob(key, { leaseToken });
  expect((await tenant.sdk.search({ order: 'oldest' })).items.map(({ status }) => status)).toEqual([
    'continued',
    'running',
  ]);
});
