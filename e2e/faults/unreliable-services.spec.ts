// The order saga against services that fail, hang and lose replies at random. FAULT_SEED repeats a run's choices.
import { join } from 'node:path';
import { paginate, type Millrace, type Page } from '@millrace/sdk';
import { expect, it, onTestFailed, onTestFinished } from 'vitest';
import { DECLINED_CARD, REMOTE_ADDRESS } from '../../processes/order-fulfilment/fake-services.ts';
import { orderHandlers } from '../../processes/order-fulfilment/workers.ts';
import { ROOT } from '../../scripts/workspaces.mjs';
import { all } from '../sdk/support.ts';
import { startServer } from '../support/server.ts';
import { discrepancies, endingOf, type Dossier } from './audit.ts';
import { FAULTS, faultyServices, type Call, type Fault } from './faulty-services.ts';
import { draw, SEED } from './seed.ts';
import { STEP, untilQuiet } from './test-time.ts';

/** `npm run test:orders` runs 2,000. With far fewer than this, a rare ending might not occur. */
const ORDERS = Number(process.env.FAULT_ORDERS ?? 400);
const ORDERS_PER_STEP = 100;
/** Far more than every deadline of an order, one after the other. */
const MAX_STEPS = 1500;

const happens = (question: string, percent: number) => draw(question, 100) < percent;

/** Some customers cancel at the worst moment, while a call is going wrong. */
const isCancelledAt = ({ name, orderId, nth }: Call) => nth === 1 && happens(`cancel ${orderId} ${name}`, 4);

/** One call in four goes wrong, and some operations never work for an order. */
function faultOf(call: Call): Fault | undefined {
  const { name, orderId, nth } = call;
  const isDown = happens(`down ${orderId} ${name}`, name === 'findBooking' || name === 'refundCard' ? 10 : 2);
  if (!isDown && !isCancelledAt(call) && !happens(`fault ${orderId} ${name} ${nth}`, 25)) return undefined;
  const faults = FAULTS.filter(
    // No status job can find a booking that has yet to arrive, so a call to the courier must give up in time.
    (fault) => !(fault === 'actsLate' && name === 'bookCourier') && !(fault === 'answersLate' && isDown),
  );
  return faults[draw(`which ${orderId} ${name} ${nth}`, faults.length)];
}

async function placeOrder(millrace: Millrace, orderId: string) {
  const card = happens(`card ${orderId}`, 10) ? DECLINED_CARD : undefined;
  const address = happens(`address ${orderId}`, 15) ? REMOTE_ADDRESS : undefined;
  const input = { orderId, total: 40, card, address };
  await millrace.start({ workflowType: 'order-fulfilment', workflowId: orderId, input });
  await millrace.publish({ name: 'order-dispatched', correlationKey: orderId, ttl: '1d' });
}

async function readDossiers(millrace: Millrace, books: Dossier['books']) {
  const read = <Item>(search: (body: object) => Promise<Page<Item>>) =>
    all(paginate((cursor) => search({ cursor, limit: 1000 })));
  const ledger = await read((body) => millrace.searchEffects(body));
  const incidents = await read((body) => millrace.searchIncidents(body));
  const notices = await read((body) => millrace.searchNotices({ ...body, reason: 'effectsStanding' }));
  return (await read((body) => millrace.search(body))).map((order) => {
    const isOwn = ({ workflowId }) => workflowId === order.workflowId;
    return {
      order,
      ledger: ledger.filter(isOwn),
      incidents: incidents.filter(isOwn),
      notices: notices.filter(isOwn),
      books: books.filter(({ orderId }) => orderId === order.workflowId),
    };
  });
}

function tally(values: (string | undefined)[]) {
  const counts: Record<string, number> = {};
  for (const value of values) if (value) counts[value] = (counts[value] ?? 0) + 1;
  return counts;
}

it(`ends ${ORDERS} orders completed, compensated or parked, with a true ledger`, { timeout: 900_000 }, async () => {
  const server = await startServer({ testClock: true });
  onTestFinished(() => server.dispose());
  onTestFailed(() => console.error(`FAULT_SEED=${SEED}\n${server.output}`));
  const millrace = server.client();
  await millrace.deploy([join(ROOT, 'processes/order-fulfilment/order-fulfilment.bpmn')]);

  const cancels: Promise<unknown>[] = [];
  const { services, books, calls, hung, releaseAll } = faultyServices(async (call) => {
    if (isCancelledAt(call)) {
      const cancel = millrace.cancel(call.orderId, { reason: 'The customer gave up' }).catch((error) => {
        if (error.status !== 409) throw error;
      });
      cancels.push(cancel);
      await cancel;
    }
    return faultOf(call);
  });
  const troubles: unknown[] = [];
  const worker = millrace.work(orderHandlers(services), {
    concurrency: ORDERS,
    leaseMs: 60_000,
    onError: ({ cause }) => troubles.push(cause),
  });

  let placed = 0;
  const isOver = async () =>
    placed === ORDERS && (await millrace.count({ filter: "status = 'running' AND parked = false" })).count === 0;
  try {
    // A few steps more, for an order that parks while an interrupted call is still awaited.
    for (let step = 0, stepsOver = 0; step < MAX_STEPS && stepsOver < 10; step++) {
      const arrivals = Array.from({ length: Math.min(ORDERS_PER_STEP, ORDERS - placed) }, () => `order-${placed++}`);
      await Promise.all(arrivals.map((orderId) => placeOrder(millrace, orderId)));
      await untilQuiet(millrace, hung);
      await Promise.all(cancels);
      await millrace.advanceClock({ duration: STEP });
      // So a call that hangs ends before its time-out, just after it, or long after the next attempt.
      for (const { key, release } of hung) if (happens(`release ${key} ${step}`, 25)) release();
      const hasWork = (await millrace.searchJobs({ limit: 1000 })).items.some(({ state }) => state !== 'held');
      stepsOver = !hasWork && (await isOver()) ? stepsOver + 1 : 0;
    }
  } finally {
    const stopped = worker.stop();
    const releasing = setInterval(releaseAll, 10);
    await stopped.finally(() => clearInterval(releasing));
  }
  await Promise.all(cancels);

  const dossiers = await readDossiers(millrace, books);
  const seen = {
    endings: tally(dossiers.map(endingOf)),
    faults: tally(calls.map(({ fault }) => fault)),
    ledger: tally(dossiers.flatMap(({ ledger }) => ledger.map(({ state }) => state))),
    incidents: tally(dossiers.flatMap(({ incidents }) => incidents.map(({ code }) => code))),
    books: tally(books.map(({ what }) => what)),
    discrepancies: tally(dossiers.flatMap(discrepancies)),
  };
  console.log(`FAULT_SEED=${SEED}`, seen);
  const wrong = dossiers.map((dossier) => ({ found: discrepancies(dossier), ...dossier }));
  expect(wrong.filter(({ found }) => found.length > 0).slice(0, 3)).toEqual([]);
  expect(dossiers).toHaveLength(ORDERS);
  expect(Object.keys(seen.endings).toSorted()).toEqual(['canceled', 'compensated', 'completed', 'parked']);
  expect(new Set(Object.keys(seen.faults))).toEqual(new Set(FAULTS));
  expect(Object.keys(seen.ledger).toSorted()).toEqual(['absent', 'applied', 'compensated', 'unknown']);
  expect(Object.keys(seen.incidents)).toEqual(expect.arrayContaining(['EFFECT_UNKNOWN', 'PIVOT_APPLIED']));
  expect(seen.books.voided).toBeGreaterThan(0);
  // Only an answer that came too late may have been refused.
  expect(troubles.filter((trouble) => trouble.status !== 409)).toEqual([]);
  expect(await server.verify()).toEqual({
    code: 0,
    stdout: `${ORDERS} instances checked, 0 differences\n`,
    stderr: '',
  });
});
