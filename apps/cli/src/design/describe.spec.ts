import { beforeAll, expect, it } from 'vitest';
import { folderWith } from '../../../../e2e/cli/files.ts';
import { decision, faulty, passThrough } from '../../../../e2e/sdk/diagrams.ts';
import { builtCommand, runCommand } from '../../../../e2e/support/command.ts';
import { order } from './order.fixture.ts';

beforeAll(builtCommand);

it('says in words what is settled for each step', async () => {
  const { code, stdout } = await runCommand(['describe', 'order.bpmn'], { cwd: await folderWith(order()) });

  expect(code).toBe(0);
  expect(stdout).toBe(`Order (order): process in order.bpmn, owned by shop

  Charge the card (charge): service task
    Job           charge-card
    Role          compensable: it can be undone
    In doubt      asks the job find-charge; the receiver keeps a key for 1d
    Retries       10 attempts, pausing 1s, then 2 times as long, up to 1m, or less at random; never after Fraud
    Deadline      1h 30m in all; 30s for each attempt; 5s between heartbeats
    Compensation  undone by refund
    Owner         payments, reminded every 4h

  refund: service task
    Job           ="refund"
    Role          none declared
    Retries       none: one attempt
    Deadline      none
    Compensation  undoes charge
    Owner         shop, reminded every 4h

  ship: sub-process
    Deadline      the timer late (PT48H)
    Compensation  none
    Owner         shop, reminded every 4h

  wait: receive task in ship
    Deadline      the timer late (PT48H)
    Compensation  none
    Owner         shop, reminded every 4h

  tell: end event in ship
    Job           =channel
    Role          none declared
    Retries       as many attempts as =tries, pausing 1s, then 2 times as long, up to 1m, or less at random
    Deadline      the timer late (PT48H)
    Compensation  none
    Owner         shop, reminded every 4h
`);
});

it.each([
  ['processId="ship" />', 'ship, in its latest version', 'terminate'],
  [
    'processId="=next" bindingType="versionTag" versionTag="v2" /><millrace:child parentClose="detach" />',
    '=next, in the version tagged v2',
    'detach',
  ],
])('says what a call activity with %s calls, and what becomes of that', async (settings, called, policy) => {
  const { name, content } = passThrough('caller');
  const call = `<callActivity id="step"><extensionElements><zeebe:calledElement ${settings}</extensionElements></callActivity>`;
  const cwd = await folderWith({ name, content: content.replace('<task id="step" />', call) });

  expect((await runCommand(['describe', name], { cwd })).stdout).toContain(
    `step: call activity\n    Calls         ${called}\n    Parent close  ${policy}: `,
  );
});

it('prints the same as JSON, and passes over the decisions in a folder', async () => {
  const cwd = await folderWith(order(), decision('price', '1'));

  const records = JSON.parse((await runCommand(['describe', '.', '--json'], { cwd })).stdout);

  expect(records).toMatchObject([{ file: 'order.bpmn', id: 'order', owner: 'shop' }]);
  expect(records[0].steps[0]).toMatchObject({
    id: 'charge',
    role: 'compensable',
    retries: { maxAttempts: 10, initialIntervalMs: 1000 },
    timeouts: { scheduleToCloseMs: 5_400_000 },
    timer: null,
    compensation: { handlerId: 'refund', scopeId: 'charge' },
    owner: 'payments',
  });
});

it.each([
  ['bad.bpmn', 1, 'bad.bpmn:5: error: '],
  ['missing.bpmn', 2, 'It does not exist'],
  ['price.dmn', 2, 'There is no process'],
])('refuses %s', async (path, code, words) => {
  const cwd = await folderWith(faulty('bad'), decision('price', '1'));

  expect(await runCommand(['describe', path], { cwd })).toEqual({
    code,
    stdout: '',
    stderr: expect.stringContaining(words),
  });
});
