import type { NestFastifyApplication } from '@nestjs/platform-fastify';
import type { FastifyInstance } from 'fastify';
import { Gauge } from 'prom-client';
import { ApiError, invalid } from '../http/api-error.ts';
import { Metrics } from '../operations/metrics.ts';
import type { Epoch } from './epoch.ts';

const HEADER = 'millrace-epoch';

function refusalOf(claim: string, own: Epoch): ApiError | undefined {
  const [, id, epoch] = /^([\da-f-]{36}):([1-9]\d{0,9})$/.exec(claim) ?? [];
  if (!id) {
    return invalid('INVALID_EPOCH', "Millrace-Epoch must be INSTALLATION:EPOCH. Copy it from an answer's header.");
  }
  if (id !== own.id || Number(epoch) <= own.epoch) return undefined;
  return new ApiError(
    503,
    'STALE_EPOCH',
    `This node's database is at epoch ${own.epoch}, but the caller has seen epoch ${epoch}, which replaced it. ` +
      'Nothing was changed. Call a node on the newer database.',
  );
}

/** Every answer names the node's epoch. A request that names a higher one is refused, and that is all that it does. */
export function showEpoch(app: NestFastifyApplication, own: Epoch): void {
  const registers = [app.get(Metrics).registry];
  new Gauge({ name: 'millrace_epoch', help: 'The epoch that this node serves', registers }).set(own.epoch);

  const fastify: FastifyInstance = app.getHttpAdapter().getInstance();
  const text = `${own.id}:${own.epoch}`;
  fastify.addHook('onRequest', (request, reply, done) => {
    reply.header(HEADER, text);
    const claim = request.headers[HEADER];
    done(claim === undefined || claim === text ? undefined : refusalOf(String(claim), own));
  });
}
