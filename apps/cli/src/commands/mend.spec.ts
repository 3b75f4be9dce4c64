import { catching, definitions, end, job, on, processOf, sequence, start, tag } from '@millrace/engine/diagrams';
import { afterAll, beforeAll, expect, it } from 'vitest';
import { startServer, type TestServer } from '../../../../e2e/support/server.ts';

let server: TestServer;

beforeAll(async () => {
  server = await startServer();
});

afterAll(() => server.dispose());

it('moves a token, handles a timer and resets, and says first what would happen', async () => {
  const millrace = server.client();
  const steps = [
    job('pay', { extensions: tag('millrace:effect', { role: 'retryable' }) }),
    catching('wait', on.timer('P1D')),
    job('ship'),
  ];
  await millrace.deploy([
    { name: 'order.bpmn', content: definitions(processOf('order', sequence(start('start'), ...steps, end('end')))) },
  ]);
  await millrace.start({ workflowType: 'order', workflowId: 'w' });
  const [pay] = (await millrace.activateJobs({ types: ['pay'], worker: 'w' })).jobs;
  await millrace.completeJob(pay.key, { leaseToken: pay.leaseToken });
  const run = (line: string) => server.run(line.split(' '));

  expect(await run('modify w --terminate wait --activate pay --dry-run')).toMatchObject({
    code: 1,
    stdout: expect.stringMatching(/^It would stop wait\.\nIt would then wait at pay\.\nguard \(--despite pay\): /),
  });
  expect(await run('modify w --terminate wait --activate ship')).toMatchObject({ code: 2 });
  expect(await run('reschedule-timer w wait --in 2d --reason Later')).toMatchObject({ code: 0 });
  expect(await run('fire-timer w wait --reason Now')).toMatchObject({ code: 0, stdout: 'Fired wait of w.\n' });
  expect((await run('reset w --to-element pay --dry-run')).stdout).toMatch(
    new RegExp(`\npay +applied +same +${pay.operationKey}\n`),
  );
  const { executionId } = JSON.parse((await run('reset w --to-element pay --reason Again --json')).stdout);
  expect(await run('modify w --terminate pay --activate ship --variables {"paid":true} --reason Paid')).toMatchObject({
    code: 0,
  });
  for (const command of ['cancel', 'terminate']) {
    expect(await run(`${command} w --dry-run`)).toMatchObject({
      code: 0,
      stdout: expect.stringMatching(/^It would stop ship\./),
    });
  }
  expect(await millrace.get('w')).toMatchObject({
    status: 'running',
    executionId,
    active: ['ship'],
    variables: { paid: true },
  });
});
