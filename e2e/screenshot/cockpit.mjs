// A week of orders, played through the demo's workers on a clock that ends at the present.
import { setTimeout as pause } from 'node:timers/promises';

const PROCESS = 'order-fulfilment';
/** The first day is before the period that is shown. */
const [ROUNDS, ROUND_SECONDS] = [32, 6 * 3600];
/** Orders in each quarter of a day. */
const BUSY = [6, 17, 24, 13];

/** What the demo's fake services react to: see processes/demo/shop.ts. */
function traitsOf(number, round) {
  if (round === ROUNDS - 2 && number % 3 > 0) return { address: 'the islands' };
  if (round === ROUNDS - 1 && number % 9 === 0) return { card: 'cut off' };
  if (number % 13 === 0) return { card: 'declined' };
  return number % 41 === 0 ? { address: 'the moon' } : {};
}

/** Most are dispatched within a day, and a few after their 48 hours. */
const roundsToDispatch = (number) => (number % 37 === 0 ? 10 : 1 + (number % 4));

async function settle(millrace) {
  const filter = `workflowType = '${PROCESS}' AND jobType IS NOT NULL AND parked = false`;
  const deadline = Date.now() + 120_000;
  while ((await millrace.count({ filter })).count > 0) {
    if (Date.now() > deadline) throw new Error(`The demo's workers have not finished: ${filter}`);
    await pause(50);
  }
}

async function dispatch(millrace, workflowId) {
  const [chase] = (await millrace.searchTasks({ workflowId })).items;
  if (chase) await millrace.completeTask(chase.key, {});
  else await millrace.publish({ name: 'order-dispatched', correlationKey: workflowId, ttl: '1h' });
}

/** The orders that the demo opens with would be a week old in the picture. */
async function finishOpeningOrders(millrace) {
  await millrace.advanceClock({ duration: '1m' });
  await settle(millrace);
  const { items } = await millrace.search({ filter: `workflowType = '${PROCESS}' AND status = 'running'` });
  for (const { workflowId } of items) {
    const [incident] = (await millrace.get(workflowId)).incidents;
    if (incident) await millrace.resolveIncident(incident.key, { action: 'retry', reason: 'The service is back' });
    else await dispatch(millrace, workflowId);
  }
  await settle(millrace);
}

export const cockpit = {
  name: 'cockpit',
  persona: 'operator',
  viewport: { width: 1440, height: 1130 },
  clockStart: new Date(Date.now() - (ROUNDS - 1) * ROUND_SECONDS * 1000).toISOString(),

  async prepare(post, millrace) {
    await finishOpeningOrders(millrace);
    const orders = [];
    for (let round = 0; round < ROUNDS; round++) {
      // On a clock that stands still, no job would ever wait.
      const [queue, waitSeconds] = [{ type: 'reserve-stock', reason: 'The workers restart' }, 1 + (round % 4)];
      if (round > 0) await millrace.advanceClock({ duration: `${ROUND_SECONDS - waitSeconds}s` });
      await millrace.pauseJobType(queue);
      const placed = Array.from({ length: BUSY[round % BUSY.length] + ((round * 5) % 7) }, (_, index) => {
        const number = orders.length + index + 1;
        const input = { orderId: `web-${number}`, total: 20 + (number % 180), ...traitsOf(number, round) };
        return { input, dueIn: round + roundsToDispatch(number) };
      });
      orders.push(...placed);
      await Promise.all([
        ...placed.map(({ input }) => millrace.start({ workflowType: PROCESS, workflowId: input.orderId, input })),
        ...orders.filter(({ dueIn }) => dueIn === round).map(({ input }) => dispatch(millrace, input.orderId)),
      ]);
      await millrace.advanceClock({ duration: `${waitSeconds}s` });
      await millrace.resumeJobType(queue);
      await settle(millrace);
      // The session would end if it lay unused for days.
      await post('/workflows:count', {});
    }
    return `/cockpit/processes/${PROCESS}?period=7d`;
  },

  async pose(page) {
    await page.getByRole('link', { name: 'parked at Book a courier' }).waitFor();
  },
};
