import type { FastifyRequest } from 'fastify';
import { ApiError } from '../http/api-error.ts';

function isFromElsewhere({ headers, host }: FastifyRequest, publicUrl: string | undefined): boolean {
  // No page can set this header, and it stays true behind a proxy that rewrites `Host`.
  const site = headers['sec-fetch-site'];
  if (site !== undefined) return site !== 'same-origin' && site !== 'none';
  const { origin } = headers;
  if (origin === undefined || origin === publicUrl) return false;
  return !URL.canParse(origin) || new URL(origin).host !== host;
}

/** A browser sends cookies whoever asks it to, so a call that rests on one, or sets one, must come from our own page. */
export function refuseCrossSite(request: FastifyRequest, publicUrl: string | undefined): void {
  if (isFromElsewhere(request, publicUrl)) {
    const detail =
      'This call came from a page of another site. Open Millrace itself. If it is behind a proxy, set ' +
      'MILLRACE_PUBLIC_URL.';
    throw new ApiError(403, 'CROSS_SITE', detail);
  }
}

/** Another site can add a header only with leave from CORS, which this server never gives. */
export function requireOwnHeader(request: FastifyRequest): void {
  if (request.method === 'POST' && request.headers['x-millrace'] !== '1') {
    throw new ApiError(403, 'CROSS_SITE', 'Without an API key, a POST needs the header `X-Millrace: 1`. Add it.');
  }
}
