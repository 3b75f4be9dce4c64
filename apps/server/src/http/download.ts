import { Readable } from 'node:stream';
import type { FastifyReply } from 'fastify';

/** RFC 8187 allows fewer characters than a URL does. */
const encoded = (name: string): string =>
  encodeURIComponent(name).replaceAll(/['()*]/g, (mark) => `%${mark.codePointAt(0)?.toString(16)}`);

/** A user's file is always saved, never shown: a page or picture among them must not run as ours. */
export function sendFile(reply: FastifyReply, name: string, content: Buffer | Readable): FastifyReply {
  const plainName = name.replaceAll(/[^\w .-]/g, '_');
  return reply
    .headers({
      'content-type': 'application/octet-stream',
      'content-disposition': `attachment; filename="${plainName}"; filename*=UTF-8''${encoded(name)}`,
      'content-security-policy': "default-src 'none'; sandbox",
      'x-content-type-options': 'nosniff',
      'cache-control': 'no-store',
    })
    .send(content);
}

/**
 * The first chunk is made before the headers go, so a bad request gets its error. A later failure breaks the connection,
 * so that part of a file never passes for the whole.
 */
export async function sendStream(
  reply: FastifyReply,
  name: string,
  chunks: AsyncGenerator<string | Buffer>,
): Promise<void> {
  const first = await chunks.next();
  const stream = Readable.from(chunks, { objectMode: false });
  if (!first.done) stream.push(first.value);
  await sendFile(reply, name, stream);
}
