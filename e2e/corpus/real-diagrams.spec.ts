// Diagrams that other people made for another engine, deployed byte for byte.
import { existsSync } from 'node:fs';
import { join } from 'node:path';
import type { Job, Millrace } from '@millrace/sdk';
import { afterAll, beforeAll, describe, expect, it } from 'vitest';
import { ROOT } from '../../scripts/workspaces.mjs';
import { eventsOf, PATIENTLY, work } from '../sdk/support.ts';
import { startServer, type TestServer } from '../support/server.ts';

const CORPUS = join(ROOT, '../shared/corpus/camunda8');

describe.skipIf(!existsSync(CORPUS))('diagrams from ../shared/corpus', () => {
  let server: TestServer;
  let millrace: Millrace;

  beforeAll(async () => {
    server = await startServer();
    millrace = server.client();
    const folders = ['flowing-retail', 'customer-onboarding'].map((folder) => join(CORPUS, folder));
    const { code, stderr } = await server.run(['deploy', ...folders]);
    expect(code, stderr).toBe(0);
  });

  afterAll(() => server.dispose());

  /** Serves these types of job with one handler, and returns the jobs in the order in which they came. */
  function serve(types: string[], handle: (job: Job) => unknown = () => undefined) {
    const jobs: Job[] = [];
    const handler = (job: Job) => {
      jobs.push(job);
      return handle(job);
    };
    work(millrace, Object.fromEntries(types.map((type) => [type, handler])));
    return jobs;
  }

  async function endOf(workflowId: string) {
    expect(await millrace.result(workflowId)).toMatchObject({ status: 'completed', outcome: 'completed' });
    const completed = await eventsOf(millrace, workflowId, 'ElementCompleted');
    return completed.map(({ elementId }) => elementId).filter((id) => id?.startsWith('EndEvent'));
  }

  it('runs an order through four services, with input mappings', async () => {
    const types = ['save-order-z', 'retrieve-payment-z', 'fetch-goods-z', 'ship-goods-z'];
    const jobs = serve(types);

    const input = { traceId: 't-1', order: { orderId: 'o-1', totalSum: 99.5 } };
    const { workflowId } = await millrace.start({ workflowType: 'order-zeebe', input });

    expect(await endOf(workflowId)).toHaveLength(1);
    expect(jobs.map(({ type }) => type)).toEqual(types);
    expect(jobs[1].variables).toMatchObject({ amount: 99.5, refId: 'o-1', traceId: 't-1' });
  });

  it('runs an order whose services reply by message, even before their jobs have completed', async () => {
    const replies = {
      'retrieve-payment': ['PaymentReceivedEvent', 'CorrelationId_RetrievePayment'],
      'fetch-goods': ['GoodsFetchedEvent', 'CorrelationId_FetchGoods'],
      'ship-goods': ['GoodsShippedEvent', 'CorrelationId_ShipGoods'],
    };
    const types = [...Object.keys(replies), 'order-completed'];
    const jobs = serve(types, async ({ type, operationKey }) => {
      if (type === 'order-completed') return undefined;
      const [name, keyVariable] = replies[type];
      await millrace.publish({ name, correlationKey: operationKey, ttl: '1h', variables: { [name]: true } });
      return { [keyVariable]: operationKey };
    });

    const { workflowId } = await millrace.start({ workflowType: 'order-kafka' });

    expect(await endOf(workflowId)).toHaveLength(1);
    expect(jobs.map(({ type }) => type)).toEqual(types);
    expect(jobs[3].variables).toMatchObject({
      PaymentReceivedEvent: true,
      GoodsFetchedEvent: true,
      GoodsShippedEvent: true,
    });
  });

  it('runs a payment that a message starts, and whose message events are jobs', async () => {
    const jobs = serve(['noop', 'emitEvent', 'chargeCreditCard', 'paymentReceived']);

    await millrace.publish({ name: 'RetrievePaymentCommand', variables: { traceId: 't-2' } });
    await expect.poll(() => jobs, PATIENTLY).not.toEqual([]);

    expect(await endOf(jobs[0].workflowId)).toHaveLength(1);
    expect(jobs).toMatchObject([
      { type: 'noop', variables: { traceId: 't-2' } },
      { type: 'emitEvent', headers: { eventName: 'CustomerCreditUsed' } },
      { type: 'paymentReceived' },
    ]);
  });

  it.each([
    [true, 'EndEventProcessed', ['scoreCustomer', 'addCustomerToCrm']],
    [false, 'EndEventRejected', ['scoreCustomer']],
  ])('onboards a customer whom a person accepts: %s', async (automaticProcessing, end, types) => {
    const jobs = serve(['scoreCustomer', 'addCustomerToCrm', 'userTask'], () => ({ score: 42 }));
    const { workflowId } = await millrace.start({ workflowType: 'customer-onboarding' });
    const tasks = async () => (await millrace.searchTasks({ workflowId })).items;
    await expect.poll(tasks, PATIENTLY).toMatchObject([{ variables: { score: 42 } }]);

    await millrace.completeTask((await tasks())[0].key, { variables: { automaticProcessing } });

    expect(await endOf(workflowId)).toEqual([end]);
    expect(jobs.map(({ type }) => type)).toEqual(types);
  });
});
