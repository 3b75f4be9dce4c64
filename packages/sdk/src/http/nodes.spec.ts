// Nodes that fail on cue. Real ones, and a real promotion, are in e2e/faults and e2e/region.
import { once } from 'node:events';
import { createServer, type IncomingMessage, type ServerResponse } from 'node:http';
import type { AddressInfo } from 'node:net';
import { afterEach, describe, expect, it, onTestFinished, vi } from 'vitest';
import { Millrace, type ClientOptions } from '../index.ts';

type Behaviour = (response: ServerResponse, request: IncomingMessage) => void;

const OURS = '0b0c5c0e-55b4-4f0a-9d52-7c1d0f0e7a11';
const OTHER = 'f3a1d7c2-0a4e-4b6b-8e0f-2d9c4b1a6e22';

const counts =
  (count: number, epoch = `${OURS}:1`): Behaviour =>
  (response) =>
    response.writeHead(200, { 'millrace-epoch': epoch }).end(JSON.stringify({ count }));
const refuses =
  (status: number, headers = {}): Behaviour =>
  (response) =>
    response.writeHead(status, headers).end(JSON.stringify({ code: 'REFUSED', detail: 'Not now.' }));
const hangsUp: Behaviour = (response) => response.destroy();
const isSilent: Behaviour = () => undefined;
const isForeign: Behaviour = (response) => response.writeHead(404).end('<h1>Not found</h1>');

async function nodeThat(behaviour: Behaviour) {
  const server = createServer((request, response) => {
    node.requests.push(request);
    node.behaviour(response, request.resume());
  });
  await once(server.listen(0, '127.0.0.1'), 'listening');
  const stop = () => server.close().closeAllConnections();
  onTestFinished(stop);
  const url = `http://127.0.0.1:${(server.address() as AddressInfo).port}`;
  const node = { url, behaviour, requests: [] as IncomingMessage[], stop };
  return node;
}

const clientOf = (nodes: { url: string }[], options: ClientOptions = {}) =>
  new Millrace({ url: nodes.map(({ url }) => url), apiKey: 'key', namespace: 'default', retryForMs: 0, ...options });

const poll = (millrace: Millrace) => millrace.activateJobs({ types: ['a'], worker: 'spec', wait: '30s' });

function passMinute(): void {
  const now = performance.now.bind(performance);
  vi.spyOn(performance, 'now').mockImplementation(() => now() + 60_000);
}

afterEach(() => {
  vi.unstubAllEnvs();
  vi.restoreAllMocks();
});

describe('several addresses', () => {
  it('may be in MILLRACE_URL, each with a path of its own', async () => {
    const [first, second] = [await nodeThat(hangsUp), await nodeThat(counts(2))];
    vi.stubEnv('MILLRACE_URL', `${first.url}/one, ${second.url}/two/`);

    expect(await new Millrace({ apiKey: 'key', namespace: 'shop' }).count()).toEqual({ count: 2 });

    expect([...first.requests, ...second.requests].map(({ url }) => url)).toEqual([
      '/one/v1/namespaces/shop/workflows:count',
      '/two/v1/namespaces/shop/workflows:count',
    ]);
  });

  it.each([
    [[], "The server's address"],
    ['http://a,', 'Address 2 of 2'],
    [['http://a', 'http://user:secret@b'], /^Address 2 of 2(?!.*secret)/],
    [Array.from({ length: 101 }, (_, index) => `http://node-${index}`), 'at most 100'],
  ])('are refused if one is wrong, or there are too many: %#', (url, message) => {
    expect(() => new Millrace({ url, apiKey: 'key' })).toThrow(message);
  });
});

describe('a call', () => {
  it.each<[string, Behaviour]>([
    ['hangs up', hangsUp],
    ['is stopping, and asks for a long wait', refuses(503, { 'retry-after': '3600' })],
    ['is gone from behind its proxy', refuses(502)],
    ['is not Millrace', isForeign],
  ])('goes to the next node under the same key when one %s, and the client stays there', async (_what, behaviour) => {
    const [first, second] = [await nodeThat(behaviour), await nodeThat(counts(2))];
    const millrace = clientOf([first, second]);

    await millrace.publish({ name: 'Paid' });
    await millrace.count();

    expect([first.requests.length, second.requests.length]).toEqual([1, 2]);
    expect(second.requests[0].headers['idempotency-key']).toBe(first.requests[0].headers['idempotency-key']);
  });

  it.each([400, 429, 500])('that gets %i goes to no other node', async (status) => {
    const [first, second] = [await nodeThat(refuses(status)), await nodeThat(counts(2))];

    await expect(clientOf([first, second]).count()).rejects.toMatchObject({ status });

    expect(second.requests).toEqual([]);
  });

  it('that fails along with many others moves the client only one node on', async () => {
    const nodes = [await nodeThat(hangsUp), await nodeThat(counts(2)), await nodeThat(counts(3))];
    const millrace = clientOf(nodes);

    const answers = await Promise.all(Array.from({ length: 20 }, () => millrace.count()));

    expect(new Set([...answers, await millrace.count()].map(({ count }) => count))).toEqual(new Set([2]));
  });

  it('fails once every node has, and says so', async () => {
    const nodes = [await nodeThat(hangsUp), await nodeThat(hangsUp)];

    await expect(clientOf(nodes).count()).rejects.toMatchObject({
      code: 'UNREACHABLE',
      message: expect.stringContaining(`${nodes[1].url}, the last one tried of 2 addresses`),
    });
  });

  it('that gets no answer from the last node says what the one before answered', async () => {
    const nodes = [await nodeThat(refuses(503)), await nodeThat(hangsUp)];

    await expect(clientOf(nodes).count()).rejects.toMatchObject({
      code: 'UNREACHABLE',
      message: expect.stringContaining(`Before that, ${nodes[0].url} gave REFUSED: Not now.`),
    });
  });

  it('waits for a node that may recover, though the last one will not', async () => {
    const [first, second] = [await nodeThat(refuses(503)), await nodeThat(isForeign)];

    const counting = clientOf([first, second], { retryForMs: 30_000 }).count();
    await expect.poll(() => second.requests.length).toBeGreaterThan(0);
    first.behaviour = counts(1);

    expect(await counting).toEqual({ count: 1 });
  });

  it('that is not safe to repeat goes on only if it was not sent', async () => {
    const [gone, broken, sound] = [await nodeThat(isSilent), await nodeThat(hangsUp), await nodeThat(counts(3))];
    gone.stop();
    const millrace = clientOf([gone, broken, sound]);

    await expect(millrace.createApiKey({ name: 'a', role: 'viewer' })).rejects.toMatchObject({ code: 'UNREACHABLE' });

    expect([broken.requests.length, sound.requests.length]).toEqual([1, 0]);
    expect(await millrace.count()).toEqual({ count: 3 });
  });

  it('that times out on a frozen node takes the long polls away from it too', async () => {
    const [frozen, sound] = [await nodeThat(isSilent), await nodeThat(counts(2))];
    const millrace = clientOf([frozen, sound], { requestTimeoutMs: 200, retryForMs: 30_000 });
    const polling = poll(millrace);
    await expect.poll(() => frozen.requests).toHaveLength(1);

    expect(await millrace.count()).toMatchObject({ count: 2 });

    expect(await polling).toEqual({ count: 2 });
  });
});

describe('a client that has been in use for a while', () => {
  it('moves to another node that is ready', async () => {
    const millrace = clientOf([await nodeThat(counts(1)), await nodeThat(counts(2))]);
    await millrace.count();

    passMinute();

    await expect.poll(() => millrace.count()).toMatchObject({ count: 2 });
  });

  it.each<[string, Behaviour]>([
    ['is not ready', refuses(503, { 'millrace-epoch': `${OURS}:2` })],
    ['has an older epoch', counts(2, `${OURS}:1`)],
    ['is of another installation', counts(2, `${OTHER}:9`)],
  ])('spends no call on a node that %s', async (_what, behaviour) => {
    const closing: Behaviour = (response, request) => behaviour(response.setHeader('connection', 'close'), request);
    const [first, second] = [await nodeThat(counts(1, `${OURS}:2`)), await nodeThat(closing)];
    const millrace = clientOf([first, second]);
    await millrace.count();
    passMinute();
    await millrace.count();
    await expect.poll(() => second.requests[0]?.socket.destroyed).toBe(true);

    for (let calls = 0; calls < 3; calls++) await millrace.count();

    expect(second.requests.map(({ url }) => url)).toEqual(['/readyz']);
  });
});

describe('the epoch', () => {
  it('goes with every call once it has been seen, and an older answer does not count', async () => {
    const node = await nodeThat(counts(1, `${OURS}:10`));
    const millrace = clientOf([node]);
    await millrace.count();

    node.behaviour = counts(1, `${OURS}:9`);

    await expect(millrace.count()).rejects.toMatchObject({ status: 503, code: 'STALE_EPOCH' });
    await expect(millrace.count()).rejects.toMatchObject({ status: 503, code: 'STALE_EPOCH' });
    expect(node.requests.map(({ headers }) => headers['millrace-epoch'])).toEqual([
      undefined,
      `${OURS}:10`,
      `${OURS}:10`,
    ]);
  });

  it('of another installation is no older, so that a client outlives a wiped database', async () => {
    const node = await nodeThat(counts(1, `${OURS}:5`));
    const millrace = clientOf([node]);
    await millrace.count();

    node.behaviour = counts(2, `${OTHER}:1`);

    expect(await millrace.count()).toMatchObject({ count: 2 });
  });

  it('when it rises, ends the polls that wait in the old region', async () => {
    const [old, promoted] = [await nodeThat(counts(1)), await nodeThat(counts(2, `${OURS}:2`))];
    const millrace = clientOf([old, promoted]);
    await millrace.count();
    old.behaviour = isSilent;
    const polling = poll(millrace);
    await expect.poll(() => old.requests).toHaveLength(2);

    old.behaviour = refuses(503);
    await millrace.count();

    expect(await polling).toMatchObject({ count: 2 });
  });
});
