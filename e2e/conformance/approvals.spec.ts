import {
  definitions,
  element,
  end,
  flow,
  gateway,
  job,
  processOf,
  sequence,
  start,
  tag,
} from '@millrace/engine/diagrams';
import { verifyDatabase } from '@millrace/server';
import { expect, it, onTestFinished } from 'vitest';
import { People } from '../support/people.ts';
import { startServer } from '../support/server.ts';
import { serverHost } from './server-host.ts';

const settings =
  tag('zeebe:assignmentDefinition', { candidateGroups: 'finance' }) +
  tag('millrace:approval', { evidence: 'amount, notes', expiresAfter: 'P1D', distinctFrom: 'start' });
const PAYMENT = processOf(
  'payment',
  sequence(
    start('start'),
    element('userTask', 'approve', { extensions: settings }),
    gateway('exclusive', 'ok', 'refused'),
    end('refused'),
  ) +
    flow('ok', 'pay', 'approved') +
    sequence(job('pay'), end('paid')),
);

it('pays only under an approval that still holds, on the server and PostgreSQL', async () => {
  const server = await startServer({ testClock: true });
  onTestFinished(() => server.dispose());
  const client = server.client();
  const host = serverHost(client, client, new People({ url: server.url, apiKey: server.apiKey }));
  const approve = async (by: string): Promise<void> =>
    host.completeTask(
      (await host.work('approve'))[0] ?? expect.fail('No one is asked.'),
      { approved: true },
      { by, groups: ['finance'] },
    );
  const poll = async (): Promise<{ key: string; leaseToken: string }[]> =>
    (await client.activateJobs({ types: ['pay'], worker: 'spec', lease: 'P30D' })).jobs;
  await host.deploy([{ name: 'payment.bpmn', content: definitions(PAYMENT) }]);
  // Evidence of this size is stored apart from the state.
  await host.start('payment', { amount: 5, notes: 'x'.repeat(10_000) }, 'clerk');
  const instance = (await host.instances())[0] ?? expect.fail();

  await expect(approve('clerk')).rejects.toMatchObject({ code: 'FOUR_EYES' });
  await approve('manager');
  await host.advance('P1D');
  expect(await poll()).toEqual([]);

  await approve('manager');
  await client.modify(instance.workflowId, { variables: { amount: 9 }, reason: 'A corrected invoice' });
  expect(await poll()).toEqual([]);

  await host.advance('PT0S');
  await approve('manager');
  const { key, leaseToken } = (await poll())[0] ?? expect.fail('The payment is not on offer.');
  await host.advance('P5D');
  await client.completeJob(key, { leaseToken });

  expect((await host.read(instance)).status).toBe('completed');
  expect((await host.history(instance)).filter(({ type }) => type === 'ApprovalLapsed')).toMatchObject([
    { reason: 'expired' },
    { reason: 'evidenceChanged' },
  ]);
  expect((await verifyDatabase({ dataDir: server.dataDir, databaseUrl: server.databaseUrl })).differences).toEqual([]);
});
