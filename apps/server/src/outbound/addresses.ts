import { BlockList, isIP } from 'node:net';

const NOT_PUBLIC_V4 = [
  '0.0.0.0/8',
  '10.0.0.0/8',
  '100.64.0.0/10', // Carrier-grade NAT, and some clouds' inner networks.
  '127.0.0.0/8',
  '168.63.129.16/32', // Azure's host, as each of its machines sees it.
  '169.254.0.0/16',
  '172.16.0.0/12',
  '192.0.0.0/24',
  '192.0.2.0/24',
  '192.88.99.0/24',
  '192.168.0.0/16',
  '198.18.0.0/15',
  '198.51.100.0/24',
  '203.0.113.0/24',
  '224.0.0.0/3', // Multicast, reserved and broadcast.
];

/** NAT64 reaches the IPv4 address in the last 32 bits, so it is as public as that one. */
const NAT64 = '64:ff9b::';

export const familyOf = (address: string): 'ipv4' | 'ipv6' => (isIP(address) === 4 ? 'ipv4' : 'ipv6');

/** Each is an address and a prefix length, such as `10.0.0.0/8`. */
export function rangesOf(ranges: string[]): BlockList {
  const list = new BlockList();
  for (const [address = '', bits] of ranges.map((range) => range.split('/'))) {
    list.addSubnet(address, Number(bits), familyOf(address));
  }
  return list;
}

const notPublicV4 = rangesOf(NOT_PUBLIC_V4);
/** IPv6 is judged the other way round: most of it, IPv4-mapped addresses included, is not global unicast. */
const globalV6 = rangesOf(['2000::/3', `${NAT64}/96`]);
const notPublicV6 = rangesOf([
  '2001::/23', // With Teredo, which like 6to4 can wrap any IPv4 address.
  '2001:db8::/32',
  '2002::/16',
  '3fff::/20',
  ...NOT_PUBLIC_V4.map((range) => NAT64 + range.replace(/\d+$/, (bits) => String(96 + Number(bits)))),
]);

/** False for private, loopback, link-local and reserved addresses, and for text that is no address. */
export function isPublicAddress(address: string): boolean {
  if (isIP(address) === 4) return !notPublicV4.check(address, 'ipv4');
  return isIP(address) === 6 && globalV6.check(address, 'ipv6') && !notPublicV6.check(address, 'ipv6');
}

const linkLocal = rangesOf(['169.254.0.0/16', `${NAT64}169.254.0.0/112`, 'fe80::/10']);

/** Most clouds hand out a machine's credentials at such an address. */
export const isLinkLocal = (address: string): boolean =>
  isIP(address) !== 0 && linkLocal.check(address, familyOf(address));
