import type { FastifyRequest } from 'fastify';

/** One for each namespace, so that a browser can be signed in to several. No other host can set a `__Host-` cookie. */
const nameOf = (namespace: string, isSecure: boolean): string => `${isSecure ? '__Host-' : ''}millrace.${namespace}`;

/** These headers are believed from anyone, since all that they can do is make the sender's own cookie stricter. */
function isHttps({ headers, host }: FastifyRequest, publicUrl: string | undefined): boolean {
  return (
    headers.origin?.startsWith('https:') === true ||
    String(headers['x-forwarded-proto']).startsWith('https') ||
    publicUrl === `https://${host}`
  );
}

export function tokenIn(request: FastifyRequest, namespace: string, publicUrl: string | undefined): string | undefined {
  const cookies = request.headers.cookie?.split(';').map((cookie) => cookie.trim()) ?? [];
  const valueOf = (name: string): string | undefined =>
    cookies.find((cookie) => cookie.startsWith(`${name}=`))?.slice(name.length + 1);
  return (
    valueOf(nameOf(namespace, true)) ?? (isHttps(request, publicUrl) ? undefined : valueOf(nameOf(namespace, false)))
  );
}

/** The value of a `Set-Cookie` header. */
export function cookieFor(
  request: FastifyRequest,
  namespace: string,
  publicUrl: string | undefined,
  { token, lifeMs }: { token: string; lifeMs: number },
): string {
  const isSecure = isHttps(request, publicUrl);
  const attributes = `Path=/; Max-Age=${Math.ceil(lifeMs / 1000)}; HttpOnly; SameSite=Strict`;
  return `${nameOf(namespace, isSecure)}=${token}; ${attributes}${isSecure ? '; Secure' : ''}`;
}
