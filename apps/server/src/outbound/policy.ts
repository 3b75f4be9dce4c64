import { isIP, type BlockList } from 'node:net';
import { networkInterfaces } from 'node:os';
import { SetupError } from '../setup-error.ts';
import { familyOf, isLinkLocal, isPublicAddress, rangesOf } from './addresses.ts';

const SETTING = 'MILLRACE_OUTBOUND_ALLOW';

/** Its message names the cause and the next step, and holds no more of the URL than its host. */
export class OutboundRefused extends Error {
  override readonly name: string = 'OutboundRefused';
}

/** A name, which may begin with `*.`, or a range of addresses; on one port or on all. */
interface Allowance {
  what: string | BlockList;
  port?: number;
}

/** A machine's own address may be a public one, and still lead to what listens only for its neighbours. */
const addressesOfThisMachine = (): string[] =>
  Object.values(networkInterfaces()).flatMap((addresses = []) => addresses.map(({ address }) => address));

/** The URL parser has already turned forms such as `0x7f.1` into the usual one. */
const hostOf = ({ hostname }: URL): string => hostname.replace(/^\[(.*)\]$/, '$1').replace(/\.$/, '');
const portOf = ({ port, protocol }: URL): number => Number(port || (protocol === 'https:' ? 443 : 80));
const alone = (address: string): string => `${address}/${isIP(address) === 4 ? 32 : 128}`;
const fits = (name: string, pattern: string): boolean =>
  pattern.startsWith('*.') ? name.endsWith(pattern.slice(1)) : name === pattern;

/** Where the server may connect for a user: only to what its administrator has listed. */
export class OutboundPolicy {
  constructor(
    private readonly allowances: Allowance[],
    private readonly ownAddresses: () => string[],
  ) {}

  /** Refuses what can be refused without looking a name up, so that a name that is not listed reaches no resolver. */
  check(text: string): URL {
    const url = URL.canParse(text) ? new URL(text) : undefined;
    if (!url || !['http:', 'https:'].includes(url.protocol) || url.port === '0') {
      throw new OutboundRefused('It is not an HTTP address. Write it like https://hooks.example.com/millrace.');
    }
    if (url.username || url.password) {
      throw new OutboundRefused('The address holds a user name or a password. Leave them out.');
    }
    const host = hostOf(url);
    if (isLinkLocal(host))
      throw new OutboundRefused(`${host} is link-local, and is never called. Use another address.`);
    if (isIP(host) ? this.listsAddress(url, host) : this.listsName(url, host)) return url;
    throw new OutboundRefused(
      `This server may not call ${url.host}. Ask its administrator to add ${url.host} to ${SETTING}.`,
    );
  }

  /**
   * Whether a listed name may be called at this one of its addresses. Whoever owns a name decides where it leads, so an
   * address that is not public must be listed too.
   */
  permits(url: URL, address: string): boolean {
    if (!isIP(address) || isLinkLocal(address)) return false;
    if (this.listsAddress(url, address)) return true;
    return isPublicAddress(address) && !rangesOf(this.ownAddresses().map(alone)).check(address, familyOf(address));
  }

  private listsName(url: URL, name: string): boolean {
    return this.onPortOf(url).some(({ what }) => typeof what === 'string' && fits(name, what));
  }

  private listsAddress(url: URL, address: string): boolean {
    return this.onPortOf(url).some(({ what }) => typeof what !== 'string' && what.check(address, familyOf(address)));
  }

  private onPortOf(url: URL): Allowance[] {
    return this.allowances.filter(({ port }) => port === undefined || port === portOf(url));
  }
}

/** It does not say which address, since that would show the inner network to whoever can read deliveries. */
export const leadsInside = ({ hostname }: URL): OutboundRefused =>
  new OutboundRefused(
    `${hostname} leads to an address that is not public. If that is meant, ask the server's administrator to add ` +
      `the address to ${SETTING} too.`,
  );

function readAllowance(text: string): Allowance {
  const [, address = '', bits] = /^([^/%]+)(?:\/(\d{1,3}))?$/.exec(text) ?? [];
  if (isIP(address) && Number(bits ?? 0) <= (isIP(address) === 4 ? 32 : 128)) {
    return { what: rangesOf([bits === undefined ? alone(address) : text]) };
  }
  const [, wildcard = '', name, port] = /^(\*\.)?(\w[\w.-]*|\[[\da-f:.]+\])(?::([1-9]\d{0,4}))?$/i.exec(text) ?? [];
  const plain = `http://${text.slice(wildcard.length)}`;
  const host = name !== undefined && URL.canParse(plain) ? hostOf(new URL(plain)) : undefined;
  if (host === undefined || (wildcard && isIP(host))) {
    throw new SetupError(
      `${SETTING} holds ${JSON.stringify(text)}. List hosts, with or without a port, or ranges of addresses, ` +
        'such as hooks.example.com,*.example.org:443,127.0.0.1:9000,10.2.0.0/16.',
    );
  }
  return {
    what: isIP(host) ? rangesOf([alone(host)]) : wildcard + host,
    port: port === undefined ? undefined : Number(port),
  };
}

export const readOutboundPolicy = (env: NodeJS.ProcessEnv, ownAddresses = addressesOfThisMachine): OutboundPolicy =>
  new OutboundPolicy((env[SETTING]?.match(/[^\s,]+/g) ?? []).map(readAllowance), ownAddresses);
