import type { LookupAddress } from 'node:dns';
import { lookup } from 'node:dns/promises';
import { request as httpRequest, type IncomingHttpHeaders, type IncomingMessage } from 'node:http';
import { request as httpsRequest } from 'node:https';
import type { LookupFunction } from 'node:net';
import { leadsInside, type OutboundPolicy } from './policy.ts';

export interface OutboundRequest {
  method: string;
  url: string;
  headers?: Record<string, string>;
  body?: string | Uint8Array;
  /** For all of it, from looking the name up to the last byte of the answer. */
  timeoutMs: number;
  /** No more of the answer's body is read. With 0, the call ends at its headers. */
  maxBodyBytes: number;
  signal?: AbortSignal;
}

export interface OutboundResponse {
  status: number;
  headers: IncomingHttpHeaders;
  body: Buffer;
  /** There may have been more than `body`. */
  isCut: boolean;
}

const MAX_HEADER_BYTES = 16_384;

export type Resolver = (name: string) => Promise<LookupAddress[]>;

const systemResolver: Resolver = (name) => lookup(name, { all: true });

/** The socket connects to just the addresses that were checked, so a name cannot change its meaning in between. */
const guardedLookup =
  (policy: OutboundPolicy, url: URL, resolver: Resolver): LookupFunction =>
  (name, options, answer) => {
    const passOn = (found: LookupAddress[]): void => {
      const permitted = found.filter(({ address }) => policy.permits(url, address));
      const [first] = permitted;
      if (!first) return answer(leadsInside(url), []);
      return options.all ? answer(null, permitted) : answer(null, first.address, first.family);
    };
    resolver(name).then(passOn, (error: Error) => answer(error, []));
  };

async function readAtMost(response: IncomingMessage, bytes: number): Promise<{ body: Buffer; isCut: boolean }> {
  if (bytes === 0) return { body: Buffer.alloc(0), isCut: true };
  const chunks: Buffer[] = [];
  let size = 0;
  for await (const chunk of response as AsyncIterable<Buffer>) {
    chunks.push(chunk);
    size += chunk.length;
    if (size > bytes) break;
  }
  return { body: Buffer.concat(chunks, Math.min(size, bytes)), isCut: size > bytes };
}

/**
 * Makes one request, on a connection of its own and through no proxy. A redirect is an answer like any other, and a
 * compressed body stays compressed. Throws `OutboundRefused` if the policy forbids the address.
 */
export async function callOut(
  policy: OutboundPolicy,
  request: OutboundRequest,
  resolver = systemResolver,
): Promise<OutboundResponse> {
  const { method, headers, body, timeoutMs, maxBodyBytes, signal } = request;
  const url = policy.check(request.url);
  const send = url.protocol === 'https:' ? httpsRequest : httpRequest;
  const outgoing = send(url, {
    method,
    headers,
    signal,
    agent: false,
    maxHeaderSize: MAX_HEADER_BYTES,
    lookup: guardedLookup(policy, url, resolver),
  });
  let deadline: NodeJS.Timeout | undefined;
  try {
    return await new Promise<OutboundResponse>((resolve, reject) => {
      deadline = setTimeout(() => reject(new Error(`No answer within ${timeoutMs / 1000} s`)), timeoutMs);
      outgoing.on('error', reject).on('response', (response) => {
        const head = { status: response.statusCode ?? 0, headers: response.headers };
        readAtMost(response, maxBodyBytes).then((read) => resolve({ ...head, ...read }), reject);
      });
      // Node closes the connection without an error if the answer switches protocols.
      outgoing.on('upgrade', (_, socket) => {
        socket.destroy();
        reject(new Error('The answer switched to another protocol'));
      });
      outgoing.end(body);
    });
  } finally {
    clearTimeout(deadline);
    outgoing.destroy();
  }
}
