import { once } from 'node:events';
import { createServer, request, type IncomingMessage, type ServerResponse } from 'node:http';
import type { AddressInfo } from 'node:net';
import { text } from 'node:stream/consumers';
import { onTestFinished } from 'vitest';

export interface SeenCall {
  path: string;
  idempotencyKey: string | undefined;
  body: string;
}

/** The server acts, but its answer is lost or held back for ever; or the proxy answers in its place. */
type Trouble = 'lose the answer' | 'hold the answer' | { status: number; body: string };

/** A network between the SDK and a real server, which a spec can watch and make fail. It ends with the test. */
export async function startProxy(serverUrl: string) {
  const calls: SeenCall[] = [];
  const troubles: { path: string; trouble: Trouble; times: number }[] = [];

  async function relay(incoming: IncomingMessage, outgoing: ServerResponse) {
    const { url: path = '', method, headers } = incoming;
    const body = await text(incoming);
    calls.push({ path, idempotencyKey: headers['idempotency-key']?.toString(), body });
    const due = troubles.find((each) => each.times > 0 && path.endsWith(each.path));
    if (due) due.times--;
    const trouble = due?.trouble;
    if (typeof trouble === 'object') return void outgoing.writeHead(trouble.status).end(trouble.body);

    const forwarded = request(serverUrl + path, { method, headers, agent: false }).end(body);
    outgoing.on('close', () => forwarded.destroy());
    forwarded.on('error', () => outgoing.destroy());
    const [answer] = (await once(forwarded, 'response')) as [IncomingMessage];
    const answerText = await text(answer);
    if (trouble === 'lose the answer') outgoing.destroy();
    else if (!trouble) outgoing.writeHead(answer.statusCode ?? 502).end(answerText);
  }

  const proxy = createServer((incoming, outgoing) => void relay(incoming, outgoing).catch(() => outgoing.destroy()));
  await once(proxy.listen(0, '127.0.0.1'), 'listening');
  onTestFinished(() => proxy.close().closeAllConnections());

  return {
    url: `http://127.0.0.1:${(proxy.address() as AddressInfo).port}`,
    /** The calls so far whose path ends like this. */
    callsTo: (path: string) => calls.filter((call) => call.path.endsWith(path)),
    /** Returns a function that ends the trouble early. */
    disturb(path: string, trouble: Trouble, times = 1) {
      const entry = { path, trouble, times };
      troubles.push(entry);
      return () => {
        entry.times = 0;
      };
    },
  };
}
