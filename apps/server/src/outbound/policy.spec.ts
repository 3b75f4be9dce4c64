import { describe, expect, it } from 'vitest';
import { isPublicAddress } from './addresses.ts';
import { readOutboundPolicy } from './policy.ts';

// These are questions about text. Nothing here looks a name up or connects.

const OWN = '93.184.215.1';
const allowing = (list?: string) => readOutboundPolicy({ MILLRACE_OUTBOUND_ALLOW: list }, () => [OWN]);
const words = (text: string) => text.trim().split(/\s+/);

it('tells public addresses from all others', () => {
  const others = words(`
    0.0.0.0 10.1.2.3 100.64.0.1 127.0.0.1 127.255.0.1 169.254.1.1 172.16.0.1 172.31.255.255 192.168.1.1 198.18.0.1
    224.0.0.1 255.255.255.255 :: ::1 ::ffff:10.0.0.1 ::ffff:7f00:1 ::10.0.0.1 64:ff9b::10.0.0.1 2002:a00:1:: 2001::1
    2001:db8::1 fc00::1 fd12::1 fe80::1 ff02::1 example.com 1.2.3`);
  const open = words('93.184.215.14 172.15.255.255 172.32.0.0 100.128.0.0 2606:2800::1 64:ff9b::93.184.215.14');
  expect([...others, ...open].filter(isPublicAddress)).toEqual(open);
});

describe('before a name is looked up', () => {
  it.each(['https://hooks.example.com/', 'http://93.184.215.14/', 'http://127.0.0.1:9000/'])(
    'refuses %s while nothing is listed',
    (url) => expect(() => allowing().check(url)).toThrow(/may not call .* MILLRACE_OUTBOUND_ALLOW/),
  );

  const policy = allowing('Hooks.Example.com, *.example.org:443 127.0.0.1:9000,10.2.0.0/16,[::1]:9000,fd12::/32');

  it.each(
    words(`
      https://hooks.example.com/a?b http://HOOKS.example.com.:8080 https://a.example.org https://a.b.example.org:443
      http://127.0.0.1:9000 http://0x7f.1:9000 https://10.2.3.4:8443 http://[::1]:9000 http://[fd12::7]`),
  )('lets %s pass', (url) => expect(policy.check(url)).toEqual(new URL(url)));

  it.each(
    words(`
      https://example.com https://a.hooks.example.com https://hooks.example.com.example.net https://example.org
      https://badexample.org http://a.example.org https://example.net/hooks.example.com https://example.net#.example.org
      http://127.0.0.1:9001 http://127.0.0.2:9000 http://2130706433 http://localhost:9000 http://10.3.0.1 http://[::1]`),
  )('refuses %s', (url) => expect(() => policy.check(url)).toThrow('may not call'));

  it.each([
    ['file:///notes.txt', 'not an HTTP address'],
    ['hooks.example.com', 'not an HTTP address'],
    ['http://hooks.example.com:0', 'not an HTTP address'],
    ['https://user:word@hooks.example.com', 'user name or a password'],
  ])('refuses the form of %s', (url, why) => expect(() => policy.check(url)).toThrow(why));

  it('keeps the path, which may be a secret, out of its refusal', () => {
    expect(() => policy.check('https://example.net/s3cret')).toThrow(/^(?!.*s3cret).*example\.net/);
  });
});

describe('after a name is looked up', () => {
  const url = new URL('https://hooks.example.com');

  it('permits public addresses, but not those of this machine', () => {
    const found = ['93.184.215.14', OWN, '127.0.0.1', '10.2.0.1', '::1', '::ffff:127.0.0.1', 'nonsense'];
    expect(found.filter((address) => allowing('hooks.example.com').permits(url, address))).toEqual(['93.184.215.14']);
  });

  it('permits a private address that is listed for this port', () => {
    const policy = allowing('hooks.example.com,10.2.0.0/16,10.3.0.1:443,10.3.0.2:80');
    const found = ['10.2.0.1', '10.3.0.1', '10.3.0.2', '10.4.0.1'];
    expect(found.filter((address) => policy.permits(url, address))).toEqual(['10.2.0.1', '10.3.0.1']);
  });
});

it.each(['169.254.1.1', '[::ffff:169.254.1.1]', '[64:ff9b::169.254.1.1]', '[fe80::1]'])(
  'never permits the link-local %s, however wide a range is',
  (host) => {
    const policy = allowing('hooks.example.com,0.0.0.0/0,::/0');
    expect(() => policy.check(`http://${host}`)).toThrow('link-local');
    expect(policy.permits(new URL('http://hooks.example.com'), host.replaceAll(/[[\]]/g, ''))).toBe(false);
  },
);

it.each([
  '*',
  '*.',
  '.',
  'a.*.com',
  '*.10.0.0.1',
  'https://a.com',
  'a.com/path',
  'a.com:0',
  'a.com:70000',
  '10.0.0.0/33',
])('stops the start if the list holds %s', (entry) =>
  expect(() => allowing(`a.example,${entry}`)).toThrow(`MILLRACE_OUTBOUND_ALLOW holds "${entry}"`),
);
