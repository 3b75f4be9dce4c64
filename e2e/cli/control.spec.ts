import type { Millrace } from '@millrace/sdk';
import { afterAll, beforeAll, expect, it } from 'vitest';
import { oneEffect, oneJob, oneUpdate } from '../sdk/diagrams.ts';
import { startServer, type TestServer } from '../support/server.ts';

let server: TestServer;
let millrace: Millrace;

beforeAll(async () => {
  server = await startServer({ testClock: true });
  millrace = server.client();
  const owned = '<millrace:retry maxAttempts="1" /><millrace:owner group="billing" remindEvery="1h" />';
  await millrace.deploy([oneUpdate('cart'), oneEffect('charge', owned), oneJob('mail')]);
});

afterAll(() => server.dispose());

async function textOf(...args: string[]) {
  const { code, stdout, stderr } = await server.run(args);
  expect(code, stderr).toBe(0);
  return stdout;
}

async function take(type: string, taskQueue: string) {
  return (await millrace.activateJobs({ types: [type], worker: 'till', taskQueue })).jobs[0];
}

async function startCharge(workflowId: string) {
  await millrace.start({ workflowType: 'charge', workflowId, taskQueue: workflowId, input: { total: 40 } });
  return take('charge', workflowId);
}

it('signals a workflow, and queries it', async () => {
  await millrace.start({ workflowType: 'cart', workflowId: 'signalled', input: { total: 40 } });

  await textOf('signal', 'signalled', 'add', '--input', '{"amount":2}');

  expect(await textOf('query', 'signalled', '[total + amount, workflow.status]')).toBe('[42,"completed"]\n');
  expect(await server.run(['query', 'signalled', 'total + "a"'])).toMatchObject({
    stdout: 'null\n',
    stderr: expect.stringMatching(/^warning: /),
  });
  expect(await server.run(['query', 'signalled', '1 +'])).toMatchObject({
    code: 1,
    stderr: expect.stringContaining('not valid FEEL'),
  });
});

it("prints an update's result, again for a repeat, and exits 1 if it is rejected", async () => {
  await millrace.start({ workflowType: 'cart', workflowId: 'updated', input: { total: 40 } });
  const update = ['update', 'updated', 'add', '--input'];

  const rejected = await server.run([...update, '{"amount":0}', '--json']);

  expect([rejected.code, JSON.parse(rejected.stdout).code]).toEqual([1, 'UPDATE_REJECTED']);
  expect(await textOf(...update, '{"amount":2}', '--idempotency-key', 'k')).toBe('42\n');
  expect(await textOf(...update, '{"amount":2}', '--idempotency-key', 'k')).toBe('42\n');
});

it('shows a cancel that is under way, the effects, and a readable history', async () => {
  const { key, leaseToken, operationKey } = await startCharge('canceled');

  await textOf('cancel', 'canceled', '--reason', 'The customer rang');

  expect(await textOf('show', 'canceled')).toMatch(
    new RegExp(`^Cancel +under way[^]*^Effects\n +step +compensable +unknown +${operationKey}$`, 'm'),
  );
  await millrace.completeJob(key, { leaseToken, variables: { receipt: 'r-1' } });
  const refund = await take('undo-charge', 'canceled');
  await millrace.completeJob(refund.key, { leaseToken: refund.leaseToken });
  expect(await textOf('show', 'canceled')).toMatch(/^Status +canceled\nStarted/m);
  expect(await textOf('effects', '--workflow', 'canceled', '--state', 'applied', 'compensated')).toMatch(
    new RegExp(`^canceled +step +compensable +compensated +\\S+ +${operationKey} +{"receipt":"r-1"}$`, 'm'),
  );
  expect(await textOf('effects', '--operation-key', operationKey, '--role', 'pivot')).toBe('No effect was found.\n');
  const history = await textOf('history', 'canceled');
  expect(history).toMatch(/CancelRequested +status="canceled" by=.* reason="The customer rang"$/m);
  expect(history).toMatch(/EffectChanged +step +role="compensable" state="submitted" key="\d+"$/m);
});

it('gives an owner the context of an incident and its reminders, and takes what they found', async () => {
  const { key, leaseToken, operationKey } = await startCharge('doubted');
  await millrace.failJob(key, { leaseToken, message: 'No reply', errorType: 'Reset' });
  await millrace.advanceClock({ duration: '1h' });

  const listed = await textOf('incidents', '--owner', 'billing');

  expect(listed).toMatch(/Cause +EFFECT_UNKNOWN \(Reset\)\n +Since .* with 1 reminder\n/);
  expect(listed).toContain(`${key} (charge), after 1 attempt, with the operation key ${operationKey}`);
  expect(listed).toMatch(/step is unknown[^]*total +40/);
  expect((await textOf('incidents', '--brief')).trimEnd().split('\n')).toHaveLength(2);
  expect(await textOf('incidents', '--owner', 'legal')).toBe('No open incident was found.\n');
  expect(await textOf('notices', '--owner', 'billing')).toMatch(/doubted +billing +reminder /);

  const [incident] = (await millrace.get('doubted')).incidents;
  await textOf('resolve', incident.key, '--effect', 'absent', '--reason', 'The bank has no such charge');

  expect((await millrace.get('doubted')).effects).toMatchObject([{ state: 'absent' }]);
});

it('lists the effects that a terminated workflow left standing', async () => {
  const { operationKey } = await startCharge('dropped');
  await millrace.terminate('dropped', { reason: 'A test order' });

  expect(await textOf('notices', '--workflow', 'dropped', '--reason', 'effectsStanding')).toMatch(
    new RegExp(`dropped +operators +effectsStanding .*\n +step +unknown +${operationKey}\n`),
  );
});

it('shows who cancelled or terminated a workflow, and why', async () => {
  const operator = async (name: string) =>
    server.client({ apiKey: (await millrace.createApiKey({ name, role: 'operator' })).key });
  await startCharge('stopped');
  await millrace.start({ workflowType: 'cart', workflowId: 'emptied' });
  expect(await textOf('show', 'stopped')).not.toMatch(/Cancelled|Terminated/);

  const desk = await operator('desk');
  await desk.cancel('stopped', { reason: 'The customer rang' });
  await desk.cancel('emptied', { reason: 'Left\nempty' });
  expect(await textOf('show', 'stopped')).toMatch(/^Cancelled +by .*desk.*: The customer rang$/m);
  expect((await server.run(['show', 'emptied', '--wait', '5s'])).stdout).toMatch(
    /^Cancelled +by .*desk.*: Left\\nempty$/m,
  );

  await (await operator('night')).terminate('stopped', { reason: 'It hung' });
  expect(await textOf('show', 'stopped')).toMatch(
    /^Cancelled +by .*desk.*: The customer rang\nTerminated +by .*night.*: It hung$/m,
  );
});

it('starts with a priority and time-outs', async () => {
  await textOf('start', 'mail', '--id', 'low', '--priority', '-1', '--run-timeout', '1h');
  await textOf('start', 'mail', '--id', 'high', '--priority', '5', '--execution-timeout', '2h');
  const statuses = async () => [(await millrace.get('low')).status, (await millrace.get('high')).status];

  expect((await take('mail', 'default')).workflowId).toBe('high');
  await millrace.advanceClock({ duration: '1h' });
  expect(await statuses()).toEqual(['timedOut', 'running']);
  await millrace.advanceClock({ duration: '1h' });
  expect(await statuses()).toEqual(['timedOut', 'timedOut']);
});

it.each([
  [['cancel', 'w'], '--reason'],
  [['start', 'mail', '--run-timeout', 'soon'], '--run-timeout'],
  [['start', 'mail', '--priority', '1.5'], 'whole number'],
  [['effects', '--state', 'done'], 'compensated'],
  [['resolve', '1', '--reason', 'r', '--action', 'complete', '--effect', 'absent'], '--effect'],
])('refuses %j as wrong usage', async (args, hint) => {
  expect(await server.run(args)).toMatchObject({ code: 2, stderr: expect.stringContaining(hint) });
});

it('inspects a workflow: its state at an event, a variable, and its export', async () => {
  await millrace.start({ workflowType: 'mail', workflowId: 'inspected', taskQueue: 'inspected', input: { to: 'a' } });
  await millrace.modify('inspected', { variables: { to: 'b' }, reason: 'A typo' });

  const [state, variable, timeline, family, exported] = await Promise.all([
    textOf('inspect', 'state', 'inspected', '--event', '1'),
    textOf('inspect', 'variable', 'inspected', 'to'),
    textOf('inspect', 'timeline', 'inspected', '--show', 'people', '--json'),
    textOf('inspect', 'family', 'inspected'),
    textOf('inspect', 'export', 'inspected'),
  ]);

  expect(state).toMatch(/mail +to +"a" +start/);
  expect(variable).toMatch(/start.*"a"\n.*operator .*"A typo".*"b"\n$/);
  expect(JSON.parse(timeline).items).toMatchObject([{ event: { variables: { to: 'b' } } }]);
  expect(family).toMatch(/Runs\n +1 +\d+ +version 1 +running/);
  expect(JSON.parse(exported.split('\n')[0] ?? '')).toMatchObject({ workflowId: 'inspected' });
});

it('plans, checks and makes a migration, and exits 1 for a workflow that cannot move', async () => {
  const first = oneJob('loan');
  await millrace.deploy([first]);
  await millrace.start({ workflowType: 'loan', workflowId: 'moved' });
  await millrace.deploy([{ ...first, content: first.content.replaceAll('"step"', '"review"') }]);

  const [plan, check] = await Promise.all([
    textOf('migration', 'plan', 'loan', '--from', '1', '--to', '2'),
    server.run(['migration', 'check', '--filter', "workflowType = 'loan'", '--to', '2']),
  ]);
  const moved = await textOf('migrate', 'moved', '--to', '2', '--map', 'step=review', '--reason', 'A new review');

  expect(plan).toMatch(/step +\(none\)[^]*\(new\) +review/);
  expect(check).toMatchObject({ code: 1, stdout: expect.stringMatching(/moved +1 +no[^]*has no counterpart/) });
  expect(moved).toBe('moved has moved from version 1 to version 2.\n');
});
