// The fake services behind HTTP, so that they and their books outlive every worker that is killed.
import { once } from 'node:events';
import { createServer, type IncomingMessage } from 'node:http';
import type { AddressInfo } from 'node:net';
import { json } from 'node:stream/consumers';
import type { Operation, Services } from '../../processes/order-fulfilment/services.ts';

type Call = { name: keyof Services; request: never; idempotencyKey: string };

/** `beforeAnswer` runs after a service has acted and before its caller knows, the worst moment for a crash. */
export async function hostServices(services: Services, beforeAnswer: (name: keyof Services) => Promise<void> | void) {
  async function answer(incoming: IncomingMessage) {
    const { name, request, idempotencyKey } = (await json(incoming)) as Call;
    const result = await services[name](request, idempotencyKey);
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

export function remoteServices(url: string): Services {
  const remote =
    <Request, Answer>(name: keyof Services): Operation<Request, Answer> =>
    async (request, idempotencyKey) => {
      const response = await fetch(url, { method: 'POST', body: JSON.stringify({ name, request, idempotencyKey }) });
      return ((await response.json()) as { result: Answer }).result;
    };
  return {
    reserveStock: remote('reserveStock'),
    releaseStock: remote('releaseStock'),
    chargeCard: remote('chargeCard'),
    refundCard: remote('refundCard'),
    bookCourier: remote('bookCourier'),
    sendConfirmation: remote('sendConfirmation'),
  };
}
