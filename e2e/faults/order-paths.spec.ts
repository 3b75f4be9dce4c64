// Each path of the order saga, with its own workers, on a server whose clock the spec moves.
import { randomUUID } from 'node:crypto';
import { join } from 'node:path';
import { afterAll, beforeAll, describe, expect, it, onTestFinished } from 'vitest';
import { DECLINED_CARD, REMOTE_ADDRESS } from '../../processes/order-fulfilment/fake-services.ts';
import { orderHandlers } from '../../processes/order-fulfilment/workers.ts';
import { ROOT } from '../../scripts/workspaces.mjs';
import { eventsOf, gate, PATIENTLY, work } from '../sdk/support.ts';
import { startServer, type TestServer } from '../support/server.ts';
import { faultyServices, type Call, type Fault } from './faulty-services.ts';
import { hostServices } from './remote-services.ts';
import { STEP, untilQuiet } from './test-time.ts';
import { useWorkerProcess } from './worker-process.ts';

const ID = 'order-1';
const DELIVERED = ['reserved', 'charged', 'booked', 'confirmed'];
const UNDONE = ['reserved', 'charged', 'refunded', 'released'];

const startWorkerProcess = useWorkerProcess('order-fulfilment');
let server: TestServer;
beforeAll(async () => void (server = await startServer({ testClock: true })));
afterAll(() => server.dispose());

/** A fault for every call of an operation, or a list for its first calls. A test may change it as it goes. */
type Faults = Partial<Record<Call['name'], Fault | Fault[]>>;

async function placeOrder(input = {}, faults: Faults = {}) {
  const namespace = `shop-${randomUUID()}`;
  await server.client().createNamespace({ name: namespace });
  const millrace = server.client({ namespace });
  await millrace.deploy([join(ROOT, 'processes/order-fulfilment/order-fulfilment.bpmn')]);
  await millrace.start({
    workflowType: 'order-fulfilment',
    workflowId: ID,
    input: { orderId: ID, total: 40, ...input },
  });
  const outside = faultyServices(({ name, nth }) => {
    const planned = faults[name];
    return Array.isArray(planned) ? planned[nth - 1] : planned;
  });
  const entries = async () => (await millrace.searchEffects()).items;

  return {
    ...outside,
    millrace,
    namespace,
    entries,
    books: () => outside.books.map(({ what }) => what),
    callsOf: (...names: Call['name'][]) => outside.calls.filter(({ name }) => names.includes(name)),
    ledger: async () => Object.fromEntries((await entries()).map(({ elementId, state }) => [elementId, state])),
    incident: async () => (await millrace.searchIncidents()).items[0],
    work() {
      work(millrace, orderHandlers(outside.services));
      onTestFinished(outside.releaseAll);
    },
    /** Lets time pass until the order has ended, is parked, or has no job left. */
    async settle(this: void) {
      for (;;) {
        await untilQuiet(millrace, outside.hung);
        const { items: jobs } = await millrace.searchJobs();
        const order = await millrace.get(ID);
        if (order.parked || jobs.length === 0) return order;
        await millrace.advanceClock({ duration: STEP });
      }
    },
    async dispatch() {
      await millrace.publish({ name: 'order-dispatched', correlationKey: ID, ttl: '1h' });
      return millrace.result(ID, { timeoutMs: PATIENTLY.timeout });
    },
  };
}

async function runOrder(input = {}, faults: Faults = {}) {
  const order = await placeOrder(input, faults);
  order.work();
  return { ...order, state: await order.settle() };
}

it('retries a transient failure under the same key', async () => {
  const order = await runOrder({}, { chargeCard: ['fails', 'losesReply', 'hangs'] });

  expect(await order.dispatch()).toMatchObject({ outcome: 'completed' });
  expect(order.books()).toEqual(DELIVERED);
  const [, charge] = await order.entries();
  expect(charge).toMatchObject({ state: 'applied', receipt: { chargeId: expect.stringMatching(/^charge-/) } });
  expect(order.callsOf('chargeCard').map(({ key }) => key)).toEqual(Array(4).fill(charge.operationKey));
  expect(await eventsOf(order.millrace, ID, 'JobFailed')).toMatchObject([
    { attempt: 1, stack: expect.stringContaining('The connection was reset.') },
    { attempt: 2, errorType: 'Error' },
    { attempt: 3, errorType: 'Timeout' },
  ]);
});

it.each([
  { key: 'passed on', charges: ['charged'] },
  { key: 'withheld', charges: ['charged', 'charged'] },
])('leaves $charges if a worker dies after charging, and the key is $key', async ({ key, charges }) => {
  const order = await placeOrder();
  const { services } = order;
  const chargeCard = key === 'withheld' ? (request) => services.chargeCard(request, randomUUID()) : services.chargeCard;
  const [charged, killed] = [gate(), gate()];
  const host = await hostServices({ ...services, chargeCard }, async (name) => {
    if (name !== 'chargeCard') return;
    charged.open();
    await killed.opened;
  });
  onTestFinished(host.close);

  const doomed = startWorkerProcess(server, host.url, order.namespace);
  await charged.opened;
  expect(await doomed.kill()).toMatchObject({ signal: 'SIGKILL' });
  killed.open();
  await order.millrace.advanceClock({ duration: '2s' });
  expect(await order.ledger()).toEqual({ 'reserve-stock': 'applied', 'charge-card': 'unknown' });
  startWorkerProcess(server, host.url, order.namespace);

  expect(await order.dispatch()).toMatchObject({ outcome: 'completed' });
  expect(order.books()).toEqual(['reserved', ...charges, 'booked', 'confirmed']);
});

describe('a rejection', () => {
  it('before the pivot releases the stock', async () => {
    const order = await runOrder({ card: DECLINED_CARD });

    expect([order.state.outcome, order.books()]).toEqual(['compensated', ['reserved', 'released']]);
    expect(await order.ledger()).toEqual({
      'reserve-stock': 'compensated',
      'charge-card': 'absent',
      'release-stock': 'applied',
    });
  });

  it('at the pivot refunds, and then releases', async () => {
    const order = await runOrder({ address: REMOTE_ADDRESS });

    expect([order.state.outcome, order.books()]).toEqual(['compensated', UNDONE]);
    expect(await order.ledger()).toMatchObject({
      'reserve-stock': 'compensated',
      'charge-card': 'compensated',
      'book-courier': 'absent',
    });
  });
});

describe('an unknown booking', () => {
  const courierCalls = (order) => order.callsOf('bookCourier', 'findBooking').map(({ name }) => name);

  it.each(['losesReply', 'answersLate'] as const)('is found booked if the courier %s', async (fault) => {
    const order = await runOrder({}, { bookCourier: fault });

    expect(await order.dispatch()).toMatchObject({
      outcome: 'completed',
      variables: { trackingId: expect.stringMatching(/^parcel-/) },
    });
    expect([courierCalls(order), order.books()]).toEqual([['bookCourier', 'findBooking'], DELIVERED]);
  });

  it.each(['fails', 'hangs'] as const)('is found not booked if the courier %s, and is then made', async (fault) => {
    const order = await runOrder({}, { bookCourier: [fault] });

    expect(await order.dispatch()).toMatchObject({ outcome: 'completed' });
    expect([courierCalls(order), order.books()]).toEqual([['bookCourier', 'findBooking', 'bookCourier'], DELIVERED]);
  });

  it('goes to a person if the courier cannot say, who finds it booked', async () => {
    const order = await runOrder({}, { bookCourier: 'losesReply', findBooking: 'fails' });
    const incident = await order.incident();
    expect(incident).toMatchObject({
      code: 'EFFECT_UNKNOWN',
      owner: 'logistics',
      effect: { role: 'pivot', state: 'unknown', operationKey: order.callsOf('bookCourier')[0].key },
    });

    const [reason, variables] = ['The courier confirmed it by phone', { trackingId: 'parcel-by-phone' }];
    await order.millrace.resolveIncident(incident.key, { action: 'complete', reason, variables });

    expect(await order.dispatch()).toMatchObject({ outcome: 'completed', variables });
    expect([order.callsOf('bookCourier').length, order.books()]).toEqual([1, DELIVERED]);
    expect((await order.entries())[2]).toMatchObject({ state: 'applied', receipt: variables });
    expect(await eventsOf(order.millrace, ID, 'IncidentResolved')).toMatchObject([
      { command: { reason, by: expect.stringMatching(/./) } },
    ]);
  });

  it('is refunded only once a person finds it not booked', async () => {
    const order = await runOrder({}, { bookCourier: 'fails', findBooking: 'fails' });
    expect([order.state.parked, order.books()]).toEqual([true, ['reserved', 'charged']]);

    const { key } = await order.incident();
    await order.millrace.resolveIncident(key, { action: 'throw', code: 'BookingRefused', reason: 'No such booking' });

    expect([(await order.settle()).outcome, order.books()]).toEqual(['compensated', UNDONE]);
    expect(await order.ledger()).toMatchObject({ 'book-courier': 'absent' });
  });
});

it('parks on a failure after the pivot, and never refunds, even if the order is cancelled', async () => {
  const order = await runOrder({}, { sendConfirmation: 'fails' });
  expect(order.state.incidents).toMatchObject([{ elementId: 'send-confirmation', owner: 'fulfilment' }]);
  expect(order.callsOf('sendConfirmation')).toHaveLength(20);

  await order.millrace.advanceClock({ duration: '3d' });
  await order.millrace.cancel(ID, { reason: 'The customer gave up' });

  expect(await order.settle()).toMatchObject({ status: 'running', incidents: [{ code: 'PIVOT_APPLIED' }] });
  expect(order.callsOf('refundCard', 'releaseStock')).toEqual([]);
  expect(await order.ledger()).toMatchObject({ 'charge-card': 'applied', 'book-courier': 'applied' });
});

it('parks on a failing refund, reminds its owner, and resumes where it stopped', async () => {
  const faults: Faults = { refundCard: 'fails' };
  const order = await runOrder({ address: REMOTE_ADDRESS }, faults);
  await order.millrace.advanceClock({ duration: '8h' });

  const { key, ...incident } = await order.incident();
  expect(incident).toMatchObject({ elementId: 'refund-card', owner: 'payments', reminders: 2, job: { attempts: 20 } });
  expect((await order.millrace.searchNotices({ owner: 'payments' })).items).toMatchObject([
    { reason: 'reminder', key },
  ]);
  expect(order.books()).toEqual(['reserved', 'charged']);

  delete faults.refundCard;
  await order.millrace.resolveIncident(key, { action: 'retry', reason: 'The bank is back' });

  expect([(await order.settle()).outcome, order.books()]).toEqual(['compensated', UNDONE]);
});

it('voids a charge that is still on its way when the order is cancelled, so that it never lands', async () => {
  const order = await placeOrder({}, { chargeCard: 'actsLate' });
  order.work();
  await expect.poll(() => order.hung.size, PATIENTLY).toBe(1);

  await order.millrace.cancel(ID, { reason: 'The customer gave up' });
  expect(await order.settle()).toMatchObject({ status: 'canceled' });
  order.releaseAll();

  expect(await order.ledger()).toMatchObject({ 'reserve-stock': 'compensated', 'charge-card': 'compensated' });
  expect(order.books()).toEqual(['reserved', 'voided', 'released']);
});

it.each(['answersLate', 'hangs'] as const)(
  'leaves no refund in doubt if the order is cancelled during one that %s',
  async (fault) => {
    const order = await placeOrder({ address: REMOTE_ADDRESS }, { refundCard: [fault] });
    order.work();
    await expect.poll(() => order.hung.size, PATIENTLY).toBe(1);

    await order.millrace.cancel(ID, { reason: 'The customer gave up' });
    order.releaseAll();

    expect([(await order.settle()).status, order.books()]).toEqual(['canceled', UNDONE]);
    expect((await order.entries()).filter(({ state }) => state === 'unknown')).toEqual([]);
  },
);

it('ends the 48-hour wait with a person', async () => {
  const { millrace, settle, books } = await runOrder();
  await millrace.advanceClock({ duration: 'PT47H59M59S' });
  expect((await millrace.searchTasks()).items).toEqual([]);

  await millrace.advanceClock({ duration: '1s' });
  const { items: tasks } = await millrace.searchTasks();
  expect(tasks).toMatchObject([{ workflowId: ID, elementId: 'chase-dispatch' }]);
  await millrace.advanceClock({ duration: '3d' });
  expect(await settle()).toMatchObject({ active: ['chase-dispatch'] });
  await millrace.completeTask(tasks[0].key);

  expect([(await millrace.get(ID)).outcome, books()]).toEqual(['completed', [...DELIVERED, 'apologised']]);
});
