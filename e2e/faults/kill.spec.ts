// The order saga while the server and the workers are killed at random. FAULT_SEED repeats a run's choices.
import { EventEmitter, once } from 'node:events';
import { join } from 'node:path';
import type { Millrace, Workflow } from '@millrace/sdk';
import { expect, it, onTestFailed, onTestFinished } from 'vitest';
import {
  createFakeServices,
  DECLINED_CARD,
  FLAKY_CARD,
  REMOTE_ADDRESS,
} from '../../processes/order-fulfilment/fake-services.ts';
import { ROOT } from '../../scripts/workspaces.mjs';
import { startServer } from '../support/server.ts';
import { hostServices } from './remote-services.ts';
import { draw, SEED } from './seed.ts';
import { useWorkerProcess } from './worker-process.ts';

const CUSTOMERS = 32;

const DELIVERED = { outcome: 'completed', effects: ['reserved', 'charged', 'booked', 'confirmed'] };
const KINDS = [
  { input: {}, ...DELIVERED },
  { input: {}, ...DELIVERED },
  { input: { card: FLAKY_CARD }, ...DELIVERED },
  { input: { card: DECLINED_CARD }, outcome: 'compensated', effects: ['reserved', 'released'] },
  {
    input: { address: REMOTE_ADDRESS },
    outcome: 'compensated',
    effects: ['reserved', 'charged', 'refunded', 'released'],
  },
];

const makeOrders = (count: number) =>
  Array.from({ length: count }, (_, index) => ({
    orderId: `order-${index}`,
    ...KINDS[draw(`kind ${index}`, KINDS.length)],
  }));

type Order = ReturnType<typeof makeOrders>[number];

/** Places orders, several at a time. They have no workflow id, so only its idempotency key keeps a repeat from doubling. */
async function placeOrders(millrace: Millrace, orders: Order[]) {
  const ended = new Map<string, Workflow>();
  const queue = orders.values();
  async function customer() {
    for (const { orderId, input, outcome } of queue) {
      const { workflowId } = await millrace.start({
        workflowType: 'order-fulfilment',
        input: { orderId, total: 40, ...input },
      });
      if (outcome === 'completed')
        await millrace.publish({ name: 'order-dispatched', correlationKey: orderId, ttl: '1h' });
      ended.set(orderId, await millrace.result(workflowId, { timeoutMs: 150_000 }));
    }
  }
  await Promise.all(Array.from({ length: CUSTOMERS }, customer));
  return ended;
}

const startWorkerProcess = useWorkerProcess('order-fulfilment');

it.each([
  { database: 'postgres', count: 500, kills: 14 },
  { database: 'embedded', count: 100, kills: 6 },
] as const)(
  'ends $count orders on $database through $kills kills, with each effect once',
  { timeout: 400_000 },
  async ({ database, count, kills }) => {
    const server = await startServer({ database });
    onTestFinished(() => server.dispose());
    onTestFailed(() => console.error(`FAULT_SEED=${SEED}\n${server.output}`));
    const millrace = server.client({ retryForMs: 150_000 });
    await millrace.deploy([join(ROOT, 'processes/order-fulfilment/order-fulfilment.bpmn')]);

    const orders = makeOrders(count);
    const books = new Map(orders.map(({ orderId }) => [orderId, [] as string[]]));
    const progress = new EventEmitter();
    let effects = 0;
    /** While a victim is being killed the services hold their answers, so it dies with effects that are not recorded. */
    let killing: Promise<unknown> | undefined;
    const services = await hostServices(
      createFakeServices(({ orderId, what }) => {
        books.get(orderId)?.push(what);
        effects++;
      }),
      async () => {
        progress.emit('step');
        await new Promise(setImmediate);
        await killing;
      },
    );
    onTestFinished(services.close);

    const startWorker = () => startWorkerProcess(server, services.url);
    const workers = [startWorker(), startWorker()];

    // Kills follow the progress of the work, not the clock, so they all fall inside it on a machine of any speed.
    const stretch = Math.floor((orders.flatMap((order) => order.effects).length * 0.9) / kills);
    const signals: unknown[] = [];
    async function wreakHavoc() {
      for (let kill = 0; kill < kills; kill++) {
        const due = kill * stretch + 1 + draw(`moment ${kill}`, stretch);
        while (effects < due) await once(progress, 'step');
        const index = draw(`worker ${kill}`, workers.length);
        const killsServer = kill % 2 === 0;
        const killsWorker = !killsServer || draw(`both ${kill}`, 2) === 0;
        const deaths = Promise.all([
          ...(killsServer ? [server.kill()] : []),
          ...(killsWorker ? [workers[index].kill()] : []),
        ]);
        killing = deaths;
        signals.push(...(await deaths).map((exit) => exit?.signal));
        if (killsWorker) workers[index] = startWorker();
        if (killsServer) await server.start();
      }
    }

    const [ended] = await Promise.all([placeOrders(millrace, orders), wreakHavoc()]);

    expect(new Set(signals)).toEqual(new Set(['SIGKILL']));
    expect(orders.map(({ orderId }) => [orderId, ended.get(orderId)?.outcome, books.get(orderId)])).toEqual(
      orders.map(({ orderId, outcome, effects: expected }) => [orderId, outcome, expected]),
    );
    await server.restart();
    expect(await millrace.count()).toEqual({ count });
    expect(await millrace.count({ filter: "status = 'completed'" })).toEqual({ count });
    await server.kill();
    expect(await server.verify()).toEqual({
      code: 0,
      stdout: `${count} instances checked, 0 differences\n`,
      stderr: '',
    });
  },
);
