// What is in the database. It is the same in every run, so that each answer can be checked.
import { setTimeout as sleep } from 'node:timers/promises';
import { JobFailure } from '@millrace/sdk';
import { closedLoop } from '../support/load.mjs';

const REGIONS = ['north', 'south', 'east', 'west'];
const STARTS_AT_ONCE = 128;
const SETTLE_MS = 120_000;

/** An original says how it is to end up, in the words of a search's items. `times` counts it with its copies. */
const original = (workflowType, index, times, facts) => ({
  workflowType,
  workflowId: `${workflowType}-${index}`,
  taskQueue: 'default',
  status: 'running',
  parked: false,
  searchAttributes: {},
  times,
  ...facts,
});

function orderOf(index, times) {
  const searchAttributes = {
    customerId: `c${index}`,
    amount: 10 + ((index * 104_729) % 500_000) / 100,
    region: REGIONS[index % REGIONS.length],
  };
  const fate =
    index % 150 === 1 ? { at: 'charge', parked: true } : index % 7 === 0 ? { at: 'ship' } : { status: 'completed' };
  return original('order', index, times, { searchAttributes, ...fate });
}

const some = (length, make) => Array.from({ length }, (_, index) => make(index));

/**
 * At least `size` instances. Orders and loans are spread evenly over time. The mortgages are many, but older than all
 * others. The refunds are fewer than a page, so that no search for them can stop early.
 */
export function workloadOf(size) {
  const times = Math.ceil(size / 2000);
  return {
    times,
    spread: [
      ...some(1750, (index) => orderOf(index, times)),
      ...some(202, (index) => original('loan', index, times, { at: 'sign' })),
    ],
    old: some(48, (index) => original('mortgage', index, times, { at: 'survey' })),
    rare: some(20, (index) =>
      original('refund', index, 1, {
        taskQueue: 'manual',
        ...(index < 10 ? { at: 'repay' } : { status: 'terminated' }),
      }),
    ),
  };
}

function inputOf({ workflowId, searchAttributes: { customerId, amount, region }, at, parked }) {
  return {
    ref: workflowId,
    customer: { id: customerId ?? null, region: region ?? null, address: 'Unit 4, 12 Harbour Road, Portsmouth' },
    amount: amount ?? null,
    lines: some(3, (index) => ({ sku: `SKU-${index}`, quantity: index + 1 })),
    carrier: at === 'ship' ? 'ship-freight' : 'ship-parcel',
    isDeclined: parked,
  };
}

export async function until(what, isSo) {
  const deadline = Date.now() + SETTLE_MS;
  while (!(await isSo())) {
    if (Date.now() > deadline) throw new Error(`After ${SETTLE_MS / 1000} s, still not so: ${what}.`);
    await sleep(100);
  }
}

export async function startAll({ millrace, admin }, originals) {
  let next = 0;
  const startNext = async () => {
    const one = originals[next++];
    if (!one) return;
    const { workflowType, workflowId, taskQueue, status } = one;
    await millrace.start({ workflowType, workflowId, taskQueue, input: inputOf(one) });
    if (status === 'terminated') await admin.terminate(workflowId, { reason: 'Claimed twice' });
  };
  await closedLoop(startNext, STARTS_AT_ONCE, () => next >= originals.length);
}

/** Runs the originals through the API and a worker, until each has ended, parked or come to its wait. */
export async function runAll(server, originals) {
  const charge = ({ variables }) => {
    if (variables.isDeclined) throw new JobFailure('The payment provider refused the key', { retryable: false });
    return { receipt: `r-${variables.ref}` };
  };
  const handlers = { reserve: () => ({ reserved: true }), charge, 'ship-parcel': () => ({ shipped: true }) };
  const worker = server.millrace.work(handlers, { concurrency: STARTS_AT_ONCE });
  try {
    await startAll(server, originals);
    const filter = "jobType IN ('reserve', 'charge', 'ship-parcel') AND NOT parked";
    await until('the workers are done', async () => (await server.admin.count({ filter })).count === 0);
  } finally {
    await worker.stop();
  }
}
