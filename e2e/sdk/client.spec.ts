import { MillraceError, paginate, type Millrace } from '@millrace/sdk';
import { afterAll, beforeAll, describe, expect, it } from 'vitest';
import { startServer, type TestServer } from '../support/server.ts';
import { faulty, manySteps, oneMessage, oneTask, passThrough } from './diagrams.ts';
import { startProxy } from './proxy.ts';
import { all, PATIENTLY, startMany } from './support.ts';

let server: TestServer;
let millrace: Millrace;

beforeAll(async () => {
  server = await startServer();
  millrace = server.client();
  await millrace.deploy([passThrough('quick'), oneMessage('waits')]);
});

afterAll(() => server.dispose());

const countOf = async (workflowType: string) =>
  (await millrace.count({ filter: `workflowType = '${workflowType}'` })).count;

describe('deploy', () => {
  it('makes a new version only of other bytes', async () => {
    const versionOf = async (file) => (await millrace.deploy([file])).processes;

    expect(await versionOf(passThrough('versions'))).toEqual([{ id: 'versions', version: 1 }]);
    expect(await versionOf(passThrough('versions'))).toEqual([{ id: 'versions', version: 1 }]);
    expect(await versionOf(oneTask('versions'))).toEqual([{ id: 'versions', version: 2 }]);
  });

  it('sends bytes as they are, so that UTF-16 arrives whole', async () => {
    const content = Buffer.from(`\uFEFF${passThrough('größe').content}`, 'utf16le');

    const { processes } = await millrace.deploy([{ name: 'wide.bpmn', content }]);

    expect(processes).toEqual([{ id: 'größe', version: 1 }]);
  });

  it('rejects with the problems of a refused file', async () => {
    await expect(millrace.deploy([faulty('faulty')])).rejects.toMatchObject({
      status: 400,
      problems: [{ severity: 'error', code: 'NO_JOB_TYPE', resource: 'faulty.bpmn', elementId: 'step', line: 5 }],
    });
  });
});

describe('start and result', () => {
  it.each(['a/b?c#d', '100% ü 🙂', '__proto__', 'x:search', 'ü'.repeat(255)])(
    'reach the workflow with an awkward id (%#)',
    async (workflowId) => {
      const input = JSON.parse('{"__proto__":{"admin":true},"text":"a\\n\\"🙂","price":0.1,"none":null}');

      await millrace.start({ workflowType: 'quick', workflowId, input });
      const workflow = await millrace.result(workflowId);

      expect(workflow).toMatchObject({ workflowId, status: 'completed', outcome: 'completed' });
      expect(Object.entries(workflow.variables)).toEqual(Object.entries(input));
    },
  );

  it('waits in one held call, not by asking again and again', async () => {
    const proxy = await startProxy(server.url);
    await millrace.start({ workflowType: 'waits', workflowId: 'held', input: { key: 'held' } });

    const result = server.client({ url: proxy.url }).result('held');
    await expect.poll(() => proxy.callsTo(''), PATIENTLY).toHaveLength(1);
    await millrace.publish({ name: 'waits', correlationKey: 'held', variables: { answer: 42 } });

    expect(await result).toMatchObject({ status: 'completed', variables: { answer: 42 } });
    expect(proxy.callsTo('')).toHaveLength(1);
  });

  it('says where a workflow waits when the time is up', async () => {
    await millrace.start({ workflowType: 'waits', workflowId: 'slow', input: { key: 'slow' } });

    await expect(millrace.result('slow', { timeoutMs: 300 })).rejects.toMatchObject({
      code: 'STILL_RUNNING',
      message: expect.stringContaining('It waits at: step.'),
    });
  });

  it('gives up waiting when its signal fires', async () => {
    await millrace.start({ workflowType: 'waits', workflowId: 'dropped', input: { key: 'dropped' } });
    const patience = new AbortController();

    const result = millrace.result('dropped', { signal: patience.signal });
    patience.abort(new Error('enough'));

    await expect(result).rejects.toThrow('enough');
  });
});

describe('a call whose answer does not arrive', () => {
  it.each(['lose the answer', 'hold the answer'] as const)(
    'is repeated under its key, and acts once: %s',
    async (trouble) => {
      const workflowType = trouble.replaceAll(' ', '-');
      await millrace.deploy([passThrough(workflowType)]);
      const proxy = await startProxy(server.url);
      proxy.disturb('/workflows', trouble, 2);

      const started = await server.client({ url: proxy.url, requestTimeoutMs: 1000 }).start({ workflowType });

      const keys = proxy.callsTo('/workflows').map(({ idempotencyKey }) => idempotencyKey);
      expect(keys.length).toBeGreaterThanOrEqual(3);
      expect([...new Set(keys)]).toEqual([expect.any(String)]);
      expect(await countOf(workflowType)).toBe(1);
      expect((await millrace.get(started.workflowId)).executionId).toBe(started.executionId);
    },
  );

  it('is not repeated if that would make a second API key', async () => {
    const proxy = await startProxy(server.url);
    proxy.disturb('/api-keys', 'lose the answer');

    const made = server.client({ url: proxy.url }).createApiKey({ name: 'lost', role: 'viewer' });

    await expect(made).rejects.toMatchObject({ code: 'UNREACHABLE' });
    expect((await millrace.listApiKeys()).items.filter(({ name }) => name === 'lost')).toHaveLength(1);
  });

  it("can be repeated by another client under the caller's own key, but not with another body", async () => {
    await millrace.deploy([passThrough('own-key')]);
    const start = (input) => server.client().start({ workflowType: 'own-key', input }, { idempotencyKey: 'order 7' });

    expect(await start({ total: 1 })).toEqual(await start({ total: 1 }));
    await expect(start({ total: 2 })).rejects.toMatchObject({ status: 422 });
    expect(await countOf('own-key')).toBe(1);
  });
});

describe('paginate', () => {
  it('gives every workflow and task once', async () => {
    await millrace.deploy([oneTask('paged')]);
    const ids = (await startMany(millrace, 'paged', 25)).sort();

    const filter = "workflowType = 'paged'";
    const workflows = await all(paginate((cursor) => millrace.search({ filter, cursor, limit: 7 })));
    const tasks = await all(paginate((cursor) => millrace.searchTasks({ cursor, limit: 5 })));

    expect(workflows.map(({ workflowId }) => workflowId).sort()).toEqual(ids);
    expect(tasks.map(({ workflowId }) => workflowId).sort()).toEqual(ids);
  });

  it('gives a history in order and without gaps', async () => {
    await millrace.deploy([manySteps('long', 30)]);
    await millrace.start({ workflowType: 'long', workflowId: 'long' });

    const events = await all(paginate((cursor) => millrace.history('long', { cursor, limit: 9 })));

    expect(events.length).toBeGreaterThan(60);
    expect(events.map(({ number }) => number)).toEqual(events.map((_, index) => index + 1));
    expect(events.at(-1)?.type).toBe('InstanceEnded');
  });
});

describe('a refusal', () => {
  const start = (client: Millrace, request = {}) => client.start({ workflowType: 'quick', ...request });
  const cases: [string, number, string, (url: string) => Promise<unknown>][] = [
    ['an unknown process', 404, 'nowhere', (url) => start(server.client({ url }), { workflowType: 'nowhere' })],
    ['an unknown workflow', 404, 'nobody', (url) => server.client({ url }).result('nobody')],
    ['an unknown key', 401, 'key', (url) => start(server.client({ url, apiKey: 'wrong' }))],
    ['an unknown field', 400, 'inputs', (url) => start(server.client({ url }), { inputs: {} })],
    ['a NUL', 400, 'NUL', (url) => start(server.client({ url }), { input: { text: 'a\0' } })],
  ];

  it.each(cases)('of %s has the status %i, names "%s", and is not retried', async (_what, status, cause, call) => {
    const proxy = await startProxy(server.url);

    const error = await call(proxy.url).catch((thrown) => thrown);

    expect(error).toBeInstanceOf(MillraceError);
    expect(error).toMatchObject({ status, code: expect.stringMatching(/^[A-Z_]+$/) });
    expect(error.message).toContain(cause);
    expect(proxy.callsTo('')).toHaveLength(1);
  });

  it.each([3, 40])('of a body of %i MiB arrives, though the server has not read it all', async (mebibytes) => {
    const input = { text: 'x'.repeat(mebibytes * 1024 * 1024) };

    await expect(start(server.client({ retryForMs: 0 }), { input })).rejects.toMatchObject({ status: 413 });
  });

  it('follows the role and the namespace of the key', async () => {
    await millrace.createNamespace({ name: 'other' });
    const { key: apiKey } = await millrace.createApiKey({ name: 'reader', role: 'viewer' });

    expect(await server.client({ apiKey }).search()).toHaveProperty('items');
    await expect(start(server.client({ apiKey }))).rejects.toMatchObject({ status: 403 });
    await expect(server.client({ apiKey, namespace: 'other' }).search()).rejects.toMatchObject({ status: 403 });
    expect(await server.client({ namespace: 'other' }).count()).toEqual({ count: 0 });
  });
});
