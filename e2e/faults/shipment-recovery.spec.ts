import { join } from 'node:path';
import { expect, it, onTestFinished, vi } from 'vitest';
import { createFakeServices, type Effect } from '../../processes/shipment-recovery/fake-services.ts';
import { ROOT } from '../../scripts/workspaces.mjs';
import { gate, PATIENTLY } from '../sdk/support.ts';
import { startServer } from '../support/server.ts';
import { hostServices } from './remote-services.ts';
import { useWorkerProcess } from './worker-process.ts';

const ID = 'shipment-1';
const startWorkerProcess = useWorkerProcess('shipment-recovery');

it('finds the reserved slot by its key after a crash, with no second booking or model call', async () => {
  const server = await startServer({ testClock: true });
  onTestFinished(() => server.dispose());
  const millrace = server.client();
  await millrace.deploy([join(ROOT, 'processes/shipment-recovery/shipment-recovery.bpmn')]);
  const books: Effect[] = [];
  const services = createFakeServices((effect) => books.push(effect));
  const [reserveSlot, findReservation] = [vi.spyOn(services, 'reserveSlot'), vi.spyOn(services, 'findReservation')];
  const [reserved, killed] = [gate(), gate()];
  const host = await hostServices(services, async (name) => {
    if (name !== 'reserveSlot') return;
    reserved.open();
    await killed.opened;
  });
  onTestFinished(host.close);
  const worker = startWorkerProcess(server, host.url);
  const active = async () => (await millrace.get(ID)).active;
  const pivot = async () => (await millrace.searchEffects({ role: 'pivot' })).items;

  const input = { shipmentId: ID, missedAt: '2030-01-01T17:00:00Z' };
  await millrace.start({ workflowType: 'shipment-recovery', workflowId: ID, input });
  await expect.poll(active, PATIENTLY).toEqual(['await-carrier']);
  await millrace.advanceClock({ duration: '14h' });
  await millrace.publish({ name: 'carrier-answered', correlationKey: ID, variables: { accepted: true } });
  await expect.poll(active, PATIENTLY).toEqual(['approve-appointment']);
  const [{ appointment }] = books;
  const [approval] = (await millrace.searchTasks()).items;
  expect(approval.variables).toMatchObject({ appointment });
  expect(reserveSlot).not.toHaveBeenCalled();
  await millrace.completeTask(approval.key, { variables: { approved: true } });

  await reserved.opened;
  expect(await Promise.all([worker.kill(), server.kill()])).toMatchObject([
    { signal: 'SIGKILL' },
    { signal: 'SIGKILL' },
  ]);
  killed.open();
  await server.start();
  expect(await pivot()).toMatchObject([{ state: 'submitted' }]);
  await millrace.advanceClock({ duration: '1m' });
  expect(await pivot()).toMatchObject([{ state: 'unknown' }]);
  startWorkerProcess(server, host.url);

  const ended = await millrace.result(ID, { timeoutMs: PATIENTLY.timeout });
  const receipt = await reserveSlot.mock.results[0].value;
  const [entry] = await pivot();
  expect(ended).toMatchObject({ outcome: 'completed', variables: { appointment, ...receipt } });
  expect(entry).toMatchObject({ state: 'applied', receipt });
  expect(reserveSlot).toHaveBeenCalledExactlyOnceWith({ shipmentId: ID, appointment }, entry.operationKey);
  expect(findReservation).toHaveBeenCalledExactlyOnceWith(entry.operationKey);
  expect(books).toEqual(['proposed', 'asked', 'reserved', 'told'].map((what) => ({ what, appointment })));
  expect(await server.verify()).toMatchObject({ code: 0, stdout: expect.stringContaining('0 differences') });
});
