import { beforeAll, expect, it } from 'vitest';
import { builtCommand } from '../../../../e2e/support/command.ts';
import { refusal, send, useNodes } from '../spec-support/nodes.ts';

beforeAll(builtCommand);
const cluster = useNodes(1);

const get = (path: string, headers: Record<string, string> = {}) =>
  send(cluster.nodes[0]!.url + path, 'GET', undefined, { key: null, headers });

const scriptPath = async () => /src="(\/assets\/[^"]+\.js)"/.exec((await get('/')).body)![1]!;

it.each(['/', '/inbox/12?view=mine', '/requests/new/a.b', '/sign-in', '/n/billing', '/n/billing/admin/people'])(
  'serves the page at %s to anyone, uncached, under a policy that allows only its own scripts',
  async (path) => {
    const { status, headers, body } = await get(path);

    expect(status).toBe(200);
    expect(body).toContain('<div id="root">');
    expect(Object.fromEntries(headers)).toMatchObject({
      'cache-control': 'no-cache',
      'x-content-type-options': 'nosniff',
      'x-frame-options': 'DENY',
      'referrer-policy': 'same-origin',
      'cross-origin-opener-policy': 'same-origin',
    });
    expect(headers.get('content-security-policy')!.split('; ')).toEqual(
      expect.arrayContaining(["default-src 'none'", "script-src 'self'", "connect-src 'self'", "base-uri 'none'"]),
    );
  },
);

it.each([
  ['gzip, br', 'br'],
  ['gzip, br;q=0', 'gzip'],
  ['identity', null],
])('answers Accept-Encoding: %s with the same script, cached for good', async (accepted, encoding) => {
  const path = await scriptPath();

  const { headers, body } = await get(path, { 'accept-encoding': accepted });

  expect(headers.get('content-encoding')).toBe(encoding);
  expect(headers.get('cache-control')).toContain('immutable');
  expect(headers.get('vary')).toBe('accept-encoding');
  expect(body === (await get(path, { 'accept-encoding': 'identity' })).body).toBe(true);
});

it.each(['/assets/gone.js', '/assets/..%2Findex.html', '/assets/..%2F..%2F..%2F..%2Fbin%2Fmillrace.js', '/v1/nothing'])(
  'has nothing at %s, even for a browser',
  async (path) => {
    const { status, headers } = await get(path, { accept: 'text/html' });

    expect(status).toBe(404);
    expect(headers.get('content-type')).toContain('application/problem+json');
  },
);

it("gives a browser the app's own page for an unknown address, and a program a problem", async () => {
  expect(await get('/nowhere', { accept: 'text/html' })).toMatchObject({
    status: 404,
    body: expect.stringContaining('<div id="root">'),
  });
  expect(await get('/nowhere')).toMatchObject(refusal(404, 'ROUTE_NOT_FOUND'));
});
