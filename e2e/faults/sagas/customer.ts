import type { Millrace } from '@millrace/sdk';
import { draw } from '../seed.ts';
import { untilAnswered } from './clients.ts';
import type { Log } from './log.ts';
import { PAYMENTS, SAGA_PREFIX, tokensIn, type Route, type Saga } from './saga.ts';

/** A start and two messages. */
export const WRITES_PER_CUSTOMER = 1 + PAYMENTS.length;

const ROUTES: Route[] = ['collected', 'collected', 'collected', 'shipped', 'undone'];

export const planSaga = (index: number): Saga => ({
  saga: SAGA_PREFIX + index,
  route: ROUTES[index % ROUTES.length] ?? 'collected',
  holdMs: 100 + draw(`hold ${index}`, 700),
});

export interface Counter {
  /** Each call may go to another node. */
  client(): Millrace;
  log: Log;
  signal: AbortSignal;
  onAcknowledged(tookMs: number): void;
}

/** Starts a saga, pays for it, and waits for its end. Only idempotency keys keep its repeats from acting twice. */
export async function playCustomer(plan: Saga, counter: Counter): Promise<void> {
  const { saga, route } = plan;
  const { log, signal } = counter;
  const send = <Answer>(what: string, call: (millrace: Millrace) => Promise<Answer>) =>
    untilAnswered(
      () => call(counter.client()),
      (detail) => log.write({ type: 'error', saga, detail: `${what}: ${detail}` }),
      signal,
    );

  // A repeat that is taken for a new start makes a second run under one policy, and is refused under the other.
  const idPolicy = draw(`policy ${saga}`, 2) === 0 ? 'terminateRunning' : 'rejectDuplicate';
  const start = { workflowType: 'saga', workflowId: saga, idPolicy, input: { ...plan } } as const;
  log.write({ type: 'starting', saga, route });
  const startedAt = performance.now();
  const started = await send('start', (millrace) => millrace.start(start, { idempotencyKey: saga }));
  if (!started) return;
  log.write({ type: 'started', saga, executionId: started.executionId });
  counter.onAcknowledged(performance.now() - startedAt);

  for (const payment of PAYMENTS) {
    const token = `${saga}/${payment}`;
    const message = { name: 'payment', correlationKey: saga, ttl: '24h', variables: { [payment]: token } };
    log.write({ type: 'publishing', saga, payment, token });
    const sentAt = performance.now();
    if (!(await send('publish', (millrace) => millrace.publish(message, { idempotencyKey: token, signal })))) return;
    log.write({ type: 'published', saga, payment, token });
    counter.onAcknowledged(performance.now() - sentAt);
  }

  const ended = await send('result', (millrace) => millrace.result(saga, { signal }));
  if (ended) log.write({ type: 'ended', saga, status: ended.status, seen: tokensIn(ended.variables) });
}
