// Fake services behind HTTP, so that they and their books outlive every worker that is killed.
import { once } from 'node:events';
import { createServer, type IncomingMessage } from 'node:http';
import type { AddressInfo } from 'node:net';
import { json } from 'node:stream/consumers';

/** `beforeAnswer` runs after a service has acted and before its caller knows, the worst moment for a crash. */
export async function hostServices<Services extends Record<keyof Services, (...args: never[]) => Promise<unknown>>>(
  services: Services,
  beforeAnswer: (name: keyof Services) => Promise<void> | void,
) {
  async function answer(incoming: IncomingMessage) {
    const { name, args } = (await json(incoming)) as { name: keyof Services; args: never[] };
    const result = await services[name](...args);
    await beforeAnswer(name);
    return JSON.stringify({ result });
  }
  const server = createServer((incoming, outgoing) => {
    answer(incoming).then(
      (body) => outgoing.end(body),
      () => outgoing.destroy(),
    );
  });
  await once(server.listen(0, '127.0.0.1'), 'listening');
  return {
    url: `http://127.0.0.1:${(server.address() as AddressInfo).port}`,
    close: () => server.close().closeAllConnections(),
  };
}

export function remoteServices<Services extends object>(url: string): Services {
  async function call(name: string | symbol, ...args: unknown[]): Promise<unknown> {
    const response = await fetch(url, { method: 'POST', body: JSON.stringify({ name, args }) });
    return ((await response.json()) as { result: unknown }).result;
  }
  return new Proxy({} as Services, { get: (_target, name) => call.bind(undefined, name) });
}
