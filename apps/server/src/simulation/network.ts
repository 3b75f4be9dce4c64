import { Duplex } from 'node:stream';
import type { Machine } from './machine.ts';
import { API_KEY, type World } from './world.ts';

export interface Request {
  method?: 'GET';
  path: string;
  body?: object;
  idempotencyKey?: string;
}

export interface Reply<Body = Record<string, unknown>> {
  status: number;
  body: Body;
  /** When the client got it, on the timeline. */
  at: number;
}

/** A request as its client knows it, with the answer to each copy that got one. A 503 is no answer. */
export interface Exchange {
  request: Request;
  replies: Reply[];
}

const PATIENCE_MS = 1500;
const LONGEST_DELAY_MS = 2000;
const MOST_TRIES = 200;

function bytesOf({ method, path, body, idempotencyKey }: Request): string {
  const content = body ? JSON.stringify(body) : '';
  return [
    `${method ?? 'POST'} /v1${path} HTTP/1.1`,
    'host: millrace',
    'connection: close',
    `authorization: Bearer ${API_KEY}`,
    ...(idempotencyKey ? [`idempotency-key: ${idempotencyKey}`] : []),
    ...(body ? ['content-type: application/json', `content-length: ${Buffer.byteLength(content)}`] : []),
    '',
    content,
  ].join('\r\n');
}

/** Speaks HTTP to a machine's server, without a real socket. It gives the function that hangs up. */
function connect({ http }: Machine, request: Request, hear: (text: string) => void): () => void {
  const chunks: Buffer[] = [];
  const socket = new Duplex({
    read: () => undefined,
    write(chunk: Buffer, _encoding, done): void {
      chunks.push(chunk);
      done();
    },
    final(done): void {
      hear(Buffer.concat(chunks).toString());
      done();
    },
  });
  http?.emit('connection', Object.assign(socket, { remoteAddress: '127.0.0.1' }));
  socket.push(bytesOf(request));
  return () => socket.destroy();
}

/** Carries the clients' requests, each copy to any host. It drops, delays and repeats them, and drops replies. */
export class Network {
  readonly exchanges: Exchange[] = [];
  /** Copies whose fate is open. */
  inFlight = 0;

  constructor(private readonly world: World) {}

  /** Sends a request until it is answered, as a client should. */
  async call<Body = Record<string, unknown>>(request: Request, isRepeatable = true): Promise<Reply<Body>> {
    const { dice, timeline, nemesis } = this.world;
    const exchange: Exchange = { request, replies: [] };
    this.exchanges.push(exchange);
    for (let tries = 0; tries < MOST_TRIES; tries++) {
      if (isRepeatable && nemesis.strikes('request repeated', request.path)) {
        void this.send(exchange, dice.oneIn(2) ? 0 : dice.below(2 * LONGEST_DELAY_MS));
      }
      const reply = await this.send(exchange, 0);
      if (reply) return reply as Reply<Body>;
      await timeline.pause(20 + dice.below(200));
    }
    throw new Error(`No host answers ${request.path}.`);
  }

  private async send({ request, replies }: Exchange, delayMs: number): Promise<Reply | undefined> {
    const { dice, timeline, nemesis } = this.world;
    const heldMs = nemesis.strikes('request delayed', request.path) ? dice.below(LONGEST_DELAY_MS) : 0;
    this.inFlight++;
    await timeline.pause(delayMs + heldMs + this.world.latencyMs());
    const text = nemesis.strikes('request dropped', request.path) ? '' : await this.arrive(request);
    await timeline.pause(this.world.latencyMs());
    this.inFlight--;
    if (text === '' || nemesis.strikes('reply dropped', request.path)) return undefined;
    const [status, content] = [Number(text.split(' ', 2)[1]), text.slice(text.indexOf('\r\n\r\n') + 4)];
    timeline.note(`${request.path} is answered ${status} ${content.slice(0, 200)}`);
    if (status === 503) return undefined;
    const reply = { status, body: JSON.parse(content) as Reply['body'], at: timeline.now };
    replies.push(reply);
    return reply;
  }

  /** Gives what the host says, or nothing if it is down, dies or takes too long. A frozen one acts when it thaws. */
  private arrive(request: Request): Promise<string> {
    const { dice, timeline, hosts } = this.world;
    const machine = hosts.length > 0 ? dice.pick(hosts) : undefined;
    if (!machine?.isUp) return Promise.resolve('');
    timeline.note(`${machine.name} gets ${request.path} ${JSON.stringify(request.body ?? '').slice(0, 200)}`);
    return new Promise((resolve) => {
      machine.at(timeline.now, () => {
        const hangUp = connect(machine, request, resolve);
        machine.at(timeline.now + PATIENCE_MS, hangUp);
      });
      timeline.after(PATIENCE_MS, () => resolve(''));
    });
  }
}
