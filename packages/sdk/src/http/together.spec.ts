import { once } from 'node:events';
import { createServer } from 'node:http';
import type { AddressInfo } from 'node:net';
import { json } from 'node:stream/consumers';
import { expect, it, onTestFinished } from 'vitest';
import { Millrace } from '../client.ts';

async function clientOf(answer: (call: string, body) => object | Promise<object>): Promise<Millrace> {
  const server = createServer((request, response) => {
    void json(request).then(async (body) =>
      response.end(JSON.stringify(await answer(request.url?.split('/default/')[1] ?? '', body))),
    );
  });
  await once(server.listen(0, '127.0.0.1'), 'listening');
  onTestFinished(() => server.close().closeAllConnections());
  const url = `http://127.0.0.1:${(server.address() as AddressInfo).port}`;
  return new Millrace({ url, apiKey: 'key', namespace: 'default' });
}

it('a worker whose results are not recorded stops asking for jobs in their place', async () => {
  let lastKey = 0;
  const jobsFor = (max = 0) =>
    Array.from({ length: max }, () => ({ key: String(++lastKey), type: 'charge', leaseToken: 't', variables: {} }));
  const asked: (number | undefined)[] = [];
  let recover = (): void => undefined;
  const recovered = new Promise<object>((resolve) => (recover = () => resolve({})));
  const client = await clientOf((call, { max, next, jobs }) => {
    if (call === 'jobs:activate') return { jobs: jobsFor(max) };
    if (call !== 'jobs:complete') return recovered;
    if (asked.push(next?.max) === 2) {
      void worker.stop();
      recover();
    }
    return { results: jobs.map(() => ({ status: 503 })), jobs: jobsFor(next?.max) };
  });

  const worker = client.work({ charge: () => ({}) }, { concurrency: 2 });
  await worker.done;

  expect(asked).toEqual([2, undefined]);
});

it('a start with an idempotency key in its body goes alone, where that is refused', async () => {
  const calls: string[] = [];
  const client = await clientOf((call) => ({ results: [], count: calls.push(call) }));
  const body = { workflowType: 'pay', idempotencyKey: 'misplaced' };
  await Promise.all([client.start(body), client.start(body)]);
  expect(calls).toEqual(['workflows', 'workflows']);
});
