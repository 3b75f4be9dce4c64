import { definitions, processOf, start } from '@millrace/engine/diagrams';
import { expect, it, onTestFinished } from 'vitest';
import { PATIENTLY } from '../sdk/support.ts';
import { Caller } from '../support/people.ts';
import { startServer } from '../support/server.ts';

it("gives each of the demo's people something to do, and all that is parked can be mended", async () => {
  const server = await startServer({ demo: true });
  onTestFinished(() => server.dispose());
  const visitor = new Caller(server);
  await visitor.call('signInByLink', { body: { token: /#token=(\S+)/.exec(server.output)?.[1] } });
  const become = (username: string) => visitor.call('switchPersona', { body: { username } });
  const list = async (view: string) => (await visitor.call('searchInbox', { body: { view } })).items;

  for (const approver of ['approver-1', 'approver-2']) {
    await become(approver);
    for (const view of ['mine', 'groups', 'done']) expect(await list(view), `${approver}: ${view}`).not.toEqual([]);
    for (const { answers } of await list('groups'))
      expect(answers.map(({ label }) => label)).toEqual(['Approve', 'Decline']);
  }

  await become('operator');
  const parked = async () => (await list('parked')).map(({ name }) => name).sort();
  await expect
    .poll(parked, PATIENTLY)
    .toEqual([...Array<string>(6).fill('Book a courier'), 'Charge the card', 'Charge the card', 'Refund the card']);
  const orders = async () => (await server.client().processFigures('order-fulfilment')).figures;
  expect(await orders()).toMatchObject({ parked: { count: 8 }, inDoubt: { effects: 2 } });
  for (const { key } of await list('parked'))
    await visitor.call('resolveIncident', { id: key, body: { action: 'retry', reason: 'The service is back' } });
  await expect
    .poll(orders, PATIENTLY)
    .toMatchObject({ parked: { count: 0 }, inDoubt: { effects: 0 }, running: { count: 6 }, share: 1 });

  await become('analyst');
  await expect.poll(() => list('mine'), PATIENTLY).toMatchObject([{ name: 'Ask for a bank account' }]);
  const [task] = await list('mine');
  const variables = { accountHolder: 'c-4', iban: 'DE89370400440532013000' };
  await visitor.call('completeTask', { id: task.key, body: { variables } });
  expect(await list('groups')).toEqual([]);

  await become('approver-1');
  const account = (await list('groups')).find(({ name }) => name === 'Approve the account');
  await visitor.call('completeTask', { id: account.key, body: { variables: { accountApproved: true }, revision: 1 } });

  await become('analyst');
  const results = async () => {
    const { items } = await visitor.call('searchRequests', { body: { open: false } });
    return items.map(({ result }) => String(result)).sort();
  };
  await expect
    .poll(results, PATIENTLY)
    .toEqual(['Not paid. Please order these through IT.', 'Paid', 'Refunded by transfer', 'Refunded to the card']);
});

it('keeps what was deployed over its examples through a restart', async () => {
  const server = await startServer({ demo: true });
  onTestFinished(() => server.dispose());
  const ids = ['expense-approval', 'order-fulfilment'];
  const files = ids.map((id) => ({ name: `${id}.bpmn`, content: definitions(processOf(id, start('start'))) }));
  const { processes } = await server.client().deploy(files);

  await server.restart('SIGTERM');

  expect((await server.client().deploy(files)).processes).toEqual(processes);
});
