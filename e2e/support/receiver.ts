/**
 * An HTTP server on loopback, which keeps what it is sent.
 *
 *     const receiver = await startReceiver();
 *     const server = await startServer({ env: { MILLRACE_OUTBOUND_ALLOW: receiver.host } });
 *     receiver.answers.set('/down', (response) => response.writeHead(503).end());
 *     await expect.poll(() => receiver.at('/hook')).toHaveLength(1);
 */
import { once } from 'node:events';
import { createServer, type IncomingHttpHeaders, type Server, type ServerResponse } from 'node:http';
import type { AddressInfo } from 'node:net';
import { text } from 'node:stream/consumers';

export interface Received {
  path: string;
  headers: IncomingHttpHeaders;
  body: string;
}

export class Receiver {
  readonly requests: Received[] = [];
  /** By path. Any other is answered with 204. */
  readonly answers = new Map<string, (response: ServerResponse) => unknown>();
  connections = 0;
  port = 0;

  private readonly server: Server = createServer((request, response) => {
    const { url: path = '', headers } = request;
    const keep = (body: string): void => {
      this.requests.push({ path, headers, body });
      const answer = this.answers.get(path);
      if (answer) answer(response);
      else response.writeHead(204).end();
    };
    text(request).then(keep, () => response.destroy());
  }).on('connection', () => this.connections++);

  get host(): string {
    return `127.0.0.1:${this.port}`;
  }

  url(path: string): string {
    return `http://${this.host}${path}`;
  }

  at(path: string): Received[] {
    return this.requests.filter((request) => request.path === path);
  }

  async start(): Promise<void> {
    await once(this.server.listen(0, '127.0.0.1'), 'listening');
    this.port = (this.server.address() as AddressInfo).port;
  }

  async stop(): Promise<void> {
    const closed = once(this.server.close(), 'close');
    this.server.closeAllConnections();
    await closed;
  }
}

export async function startReceiver(): Promise<Receiver> {
  const receiver = new Receiver();
  await receiver.start();
  return receiver;
}
