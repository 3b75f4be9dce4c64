import type { Millrace } from '@millrace/sdk';
import { afterAll, beforeAll, describe, expect, it } from 'vitest';
import { startServer, type TestServer } from '../support/server.ts';
import { oneMessage, passThrough } from './diagrams.ts';
import { startProxy } from './proxy.ts';
import { PATIENTLY, startMany } from './support.ts';

let server: TestServer;
let millrace: Millrace;

beforeAll(async () => {
  server = await startServer();
  millrace = server.client();
  await millrace.deploy([passThrough('quick'), passThrough('once'), oneMessage('waits')]);
});

afterAll(() => server.dispose());

async function watched(options = {}) {
  const proxy = await startProxy(server.url);
  return { proxy, client: server.client({ url: proxy.url, ...options }) };
}

describe('starts that are made together', () => {
  it('go in one call, which is repeated if its answer is lost, and act once', async () => {
    const { proxy, client } = await watched();
    proxy.disturb(':start', 'lose the answer');
    const started = await Promise.all(
      [1, 2, 3].map((place) => client.start({ workflowType: 'once', input: { place } })),
    );

    expect(proxy.callsTo('').map(({ path }) => path.split('/').at(-1))).toEqual(['workflows:start', 'workflows:start']);
    expect(await millrace.count({ filter: "workflowType = 'once'" })).toEqual({ count: 3 });
    for (const [index, { workflowId }] of started.entries())
      expect((await millrace.get(workflowId)).variables).toEqual({ place: index + 1 });
  });

  it.each([
    [{ workflowType: 'unknown' }, 'PROCESS_NOT_FOUND'],
    [{ workflowType: 'quick', input: { text: '\0' } }, 'INVALID_TEXT'],
    [{ workflowType: 'quick', misspelt: 1 }, 'INVALID_REQUEST'],
    [{}, 'INVALID_REQUEST'],
    [{ workflowType: 'quick', input: { total: Number.NaN } }, 'INVALID_VALUE'],
  ])('are not harmed by one that is refused, which gets the error that it would alone: %j', async (body, code) => {
    const alone = await millrace.start(body as never).catch((error) => error);
    const good = { workflowType: 'quick' };
    const settled = await Promise.allSettled([good, body, good].map((one) => millrace.start(one as never)));
    const completed = { value: { status: 'completed' } };
    expect(settled).toMatchObject([
      completed,
      { reason: { code, status: alone.status, message: alone.message } },
      completed,
    ]);
  });

  it('all fail, and are not sent one by one, when the server stays overloaded', async () => {
    const { proxy, client } = await watched({ retryForMs: 0 });
    proxy.disturb(':start', { status: 503, body: '{"code":"OVERLOADED","detail":"Try again."}' });
    const settled = await Promise.allSettled([1, 2].map(() => client.start({ workflowType: 'quick' })));
    expect(settled).toMatchObject([{ reason: { code: 'OVERLOADED' } }, { reason: { code: 'OVERLOADED' } }]);
    expect(proxy.callsTo('')).toHaveLength(1);
  });
});

describe('results that are awaited together', () => {
  const wait = (keys: string[]) =>
    Promise.all(keys.map((key) => millrace.start({ workflowType: 'waits', workflowId: key, input: { key } })));
  const end = (key: string) => millrace.publish({ name: 'waits', correlationKey: key });

  it('come in one call', async () => {
    const { proxy, client } = await watched();
    const ids = await startMany(millrace, 'quick', 50);
    const results = await Promise.all(ids.map((id) => client.result(id)));
    expect(results.map(({ workflowId }) => workflowId)).toEqual(ids);
    expect(proxy.callsTo('')).toHaveLength(1);
  });

  it('each come as soon as their own workflow closes, with few read again', async () => {
    const { proxy, client } = await watched();
    const ids = Array.from({ length: 32 }, (_, index) => `one-by-one-${index}`);
    await wait(ids);
    const results = ids.map((id) => client.result(id));
    for (const [index, id] of ids.entries()) {
      await end(id);
      expect(await results[index]).toMatchObject({ workflowId: id, status: 'completed' });
    }
    expect(proxy.callsTo(':await').flatMap(({ body }) => JSON.parse(body).workflowIds).length).toBeLessThan(32 * 6);
  });

  it('keep their own errors, signals and time-outs', async () => {
    const { proxy, client } = await watched();
    await wait(['kept', 'dropped', 'hurried']);
    const patience = new AbortController();
    const settled = Promise.allSettled([
      client.result('dropped', { signal: patience.signal }),
      client.result('hurried', { timeoutMs: 50 }),
      client.result('unknown'),
    ]);
    const kept = client.result('kept');
    await expect.poll(() => proxy.callsTo(':await'), PATIENTLY).not.toEqual([]);
    patience.abort(new Error('enough'));

    const reasons = [{ message: 'enough' }, { code: 'STILL_RUNNING' }, { code: 'WORKFLOW_NOT_FOUND' }];
    expect(await settled).toMatchObject(reasons.map((reason) => ({ reason })));
    await end('kept');
    expect(await kept).toMatchObject({ status: 'completed' });
  });
});
