import { gzipSync } from 'node:zlib';
import { afterAll, expect, it, vi } from 'vitest';
import { startReceiver } from '../../../../e2e/support/receiver.ts';
import { callOut, type OutboundRequest, type Resolver } from './call-out.ts';
import { OutboundRefused, readOutboundPolicy } from './policy.ts';

// Every name leads to one of these two servers, so even a broken guard would reach nothing else.
const [listed, unlisted] = await Promise.all([startReceiver(), startReceiver()]);
afterAll(() => Promise.all([listed.stop(), unlisted.stop()]));

const policy = readOutboundPolicy({ MILLRACE_OUTBOUND_ALLOW: `hooks.test,${listed.host}` });
const toLoopback: Resolver = () => Promise.resolve([{ address: '127.0.0.1', family: 4 }]);

const post = (url: string, more: Partial<OutboundRequest> = {}, resolver = toLoopback) =>
  callOut(policy, { method: 'POST', url, body: 'Hello', timeoutMs: 20_000, maxBodyBytes: 100, ...more }, resolver);

it('calls a listed name at the address that it checked, which it looks up once', async () => {
  listed.answers.set('/plain', (response) => response.writeHead(201).end('Thanks'));
  const resolver = vi.fn(toLoopback);

  const answer = await post(`http://hooks.test:${listed.port}/plain`, {}, resolver);

  expect(answer).toMatchObject({ status: 201, body: Buffer.from('Thanks'), isCut: false });
  expect(listed.at('/plain')).toMatchObject([{ body: 'Hello', headers: { host: `hooks.test:${listed.port}` } }]);
  expect(resolver.mock.calls).toEqual([['hooks.test']]);
});

it('does not look up a name that is not listed', async () => {
  const resolver = vi.fn(toLoopback);
  await expect(post(`http://other.test:${listed.port}/other`, {}, resolver)).rejects.toThrow(OutboundRefused);
  expect(resolver).not.toHaveBeenCalled();
});

it('does not connect to an address that is not listed, directly or through a listed name', async () => {
  await expect(post(unlisted.url('/'))).rejects.toThrow('may not call');
  for (const scheme of ['http', 'https']) {
    await expect(post(`${scheme}://hooks.test:${unlisted.port}/`)).rejects.toThrow('not public');
  }
  expect(unlisted.connections).toBe(0);
});

it('does not follow a redirect', async () => {
  listed.answers.set('/moved', (response) => response.writeHead(307, { location: unlisted.url('/') }).end());
  expect(await post(listed.url('/moved'))).toMatchObject({ status: 307 });
  expect(unlisted.connections).toBe(0);
});

it('stops reading an answer that never ends, and hangs up', async () => {
  const hungUp = vi.fn();
  listed.answers.set('/endless', (response) => response.on('close', hungUp).write('x'.repeat(5000)));
  expect(await post(listed.url('/endless'))).toMatchObject({ body: Buffer.from('x'.repeat(100)), isCut: true });
  expect(await post(listed.url('/endless'), { maxBodyBytes: 0 })).toMatchObject({ status: 200, body: Buffer.alloc(0) });
  await expect.poll(() => hungUp).toHaveBeenCalledTimes(2);
});

it('does not unpack an answer', async () => {
  const packed = gzipSync(Buffer.alloc(20_000));
  listed.answers.set('/packed', (response) => response.writeHead(200, { 'content-encoding': 'gzip' }).end(packed));
  expect((await post(listed.url('/packed'))).body).toEqual(packed);
});

it('refuses headers past their limit, and another protocol', async () => {
  listed.answers.set('/headers', (response) => response.writeHead(200, { long: 'x'.repeat(20_000) }).end());
  listed.answers.set('/other', (response) => response.writeHead(101, { connection: 'upgrade', upgrade: 'x' }).end());
  await expect(post(listed.url('/headers'))).rejects.toThrow('Header overflow');
  await expect(post(listed.url('/other'))).rejects.toThrow('another protocol');
});

it('has one deadline for the resolver, the headers and the body', async () => {
  listed.answers.set('/silent', () => undefined).set('/slow', (response) => response.write('x'));
  const soon = { timeoutMs: 50 };
  await expect(post(`http://hooks.test:${listed.port}/`, soon, () => new Promise(() => {}))).rejects.toThrow(
    'No answer',
  );
  await expect(post(listed.url('/silent'), soon)).rejects.toThrow('No answer within 0.05 s');
  await expect(post(listed.url('/slow'), soon)).rejects.toThrow('No answer within 0.05 s');
});

it('passes on why a name could not be looked up', async () => {
  const failing: Resolver = () => Promise.reject(new Error('No such name'));
  await expect(post(`http://hooks.test:${listed.port}/`, {}, failing)).rejects.toThrow('No such name');
});
