// What a real server cannot be made to say. The rest of the SDK is tested against one, in e2e/sdk.
import { getEventListeners, once } from 'node:events';
import { createServer, type IncomingMessage } from 'node:http';
import type { AddressInfo } from 'node:net';
import { afterEach, describe, expect, it, onTestFinished, vi } from 'vitest';
import { Millrace } from './index.ts';

type Answer = [status: number, body: string, headers?: Record<string, string>];

/** Gives these answers in turn, and the last one from then on. */
async function answering(...answers: Answer[]) {
  const requests: IncomingMessage[] = [];
  const server = createServer((request, response) => {
    const [status, body, headers] = answers[Math.min(requests.push(request), answers.length) - 1];
    response.writeHead(status, headers).end(body);
  });
  await once(server.listen(0, '127.0.0.1'), 'listening');
  onTestFinished(() => server.close().closeAllConnections());
  const url = `http://127.0.0.1:${(server.address() as AddressInfo).port}`;
  return { url, requests, millrace: new Millrace({ url, apiKey: 'key', namespace: 'default' }) };
}

const COUNT: Answer = [200, '{"count":1}'];
const problem = (code: string) => JSON.stringify({ code, detail: 'Try later.' });

afterEach(() => vi.unstubAllEnvs());

describe('settings', () => {
  it('come from the environment, and the address may have a path', async () => {
    const { url, requests } = await answering(COUNT);
    vi.stubEnv('MILLRACE_URL', `${url}/engine/`);
    vi.stubEnv('MILLRACE_API_KEY', 'secret\n');
    vi.stubEnv('MILLRACE_NAMESPACE', 'shop');

    await new Millrace().count();

    expect(requests).toMatchObject([
      { url: '/engine/v1/namespaces/shop/workflows:count', headers: { authorization: 'Bearer secret' } },
    ]);
  });

  it.each([
    [{ apiKey: '' }, 'There is no API key'],
    [{ apiKey: 'a\nb' }, 'line break'],
    [{ url: 'no address' }, 'starting with http://'],
    [{ namespace: '..' }, 'The namespace must be text'],
    [{ baseUrl: 'http://127.0.0.1:1' }, 'There is no option "baseUrl". Use one of url,'],
    [{ retryForMs: -1 }, 'retryForMs must be a whole number'],
  ])('%j are refused', async (options, message) => {
    const { url } = await answering(COUNT);

    expect(() => new Millrace({ url, apiKey: 'key', ...options })).toThrow(message);
  });

  it('of a deployment must be a list', async () => {
    const { millrace } = await answering(COUNT);

    await expect(millrace.deploy('order.bpmn')).rejects.toThrow('Give a list of files');
  });

  it('of a worker are refused before it polls', async () => {
    const { millrace } = await answering(COUNT);

    expect(() => millrace.work({ a() {} }, { queue: 'x' })).toThrow('There is no option "queue"');
    expect(() => millrace.work('a', () => {})).toThrow('A worker needs a handler');
    expect(() => millrace.work({})).toThrow('A worker needs a handler');
    expect(() => millrace.work({ a: () => undefined }, { concurrency: 0 })).toThrow('concurrency must be');
  });
});

describe('a call', () => {
  it.each([408, 429, 502, 503, 504])('is repeated after %i', async (status) => {
    const { millrace } = await answering([status, problem('BUSY')], COUNT);

    expect(await millrace.count()).toEqual({ count: 1 });
  });

  it.each<[string, Answer]>([
    ['a fault of the server', [500, problem('BUSY')]],
    ['being asked to wait for longer than it may', [503, problem('BUSY'), { 'retry-after': '3600' }]],
  ])('is not repeated after %s', async (_what, answer) => {
    const { millrace } = await answering(answer, COUNT);

    await expect(millrace.count()).rejects.toMatchObject({ status: answer[0], code: 'BUSY', message: 'Try later.' });
  });

  it.each([200, 302, 404])('says so when %i comes from something other than Millrace', async (status) => {
    const { millrace } = await answering([status, '<h1>Welcome</h1>']);

    await expect(millrace.count()).rejects.toMatchObject({
      code: 'UNEXPECTED_ANSWER',
      message: expect.stringContaining('<h1>Welcome</h1>'),
    });
  });

  it('uses the connection of the call before', async () => {
    const { millrace, requests } = await answering(COUNT);

    for (let count = 0; count < 5; count++) await millrace.count();

    expect(new Set(requests.map(({ socket }) => socket)).size).toBe(1);
  });

  it('may share its signal with many others, with no warning and nothing left on it', async () => {
    const { millrace } = await answering(COUNT);
    const { signal } = new AbortController();
    const emitWarning = vi.spyOn(process, 'emitWarning');
    onTestFinished(() => emitWarning.mockRestore());

    await Promise.all(Array.from({ length: 30 }, () => millrace.count({}, { signal })));

    expect(emitWarning).not.toHaveBeenCalled();
    await expect.poll(() => getEventListeners(signal, 'abort')).toEqual([]);
  });

  it('is not sent with a file that cannot be read, or an id that would change its path', async () => {
    const { millrace, requests } = await answering(COUNT);

    await expect(millrace.deploy(['missing.bpmn'])).rejects.toMatchObject({ code: 'UNREADABLE_FILE' });
    await expect(millrace.get('..')).rejects.toMatchObject({ code: 'INVALID_ARGUMENT' });
    expect(requests).toEqual([]);
  });
});
