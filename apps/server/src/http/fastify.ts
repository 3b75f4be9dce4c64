import multipart from '@fastify/multipart';
import { FastifyAdapter, type NestFastifyApplication } from '@nestjs/platform-fastify';
import type { FastifyInstance, FastifyReply, FastifyRequest } from 'fastify';
import type { AccessConfig } from '../access/config.ts';
import { Gate } from '../access/gate.ts';
import { Database } from '../database/database.ts';
import { Limits } from '../limits.ts';
import { must } from '../support/collections.ts';
import { Shutdown } from '../support/shutdown.ts';
import { Writer } from '../write-path/writer.ts';
import { ApiError, overloaded } from './api-error.ts';
import { parseJsonBody } from './json-body.ts';
import { readUpload } from './multipart.ts';
import { bodyLimitOf, ProblemFilter, sendProblem } from './problems.ts';

/** An id of 255 characters, each percent-encoded from three bytes. */
const MAX_PARAMETER_LENGTH = 255 * 9;

export function createAdapter({ bodyBytes }: Limits, { trustedProxies }: AccessConfig): FastifyAdapter {
  return new FastifyAdapter({
    bodyLimit: bodyBytes,
    routerOptions: { maxParamLength: MAX_PARAMETER_LENGTH },
    frameworkErrors: sendProblem,
    return503OnClosing: false,
    requestTimeout: 300_000,
    trustProxy: trustedProxies.length > 0 && trustedProxies,
    skipMiddie: true,
  });
}

interface Door {
  database: Database;
  gate: Gate;
  shutdown: Shutdown;
  writer: Writer;
}

async function admit(door: Door, request: FastifyRequest, reply: FastifyReply): Promise<void> {
  const { database, gate, shutdown, writer } = door;
  const { config, url } = request.routeOptions;
  // Otherwise a client behind a balancer of connections would stay to the end.
  if (shutdown.isDraining) reply.header('connection', 'close');
  if (config.open) return;
  // A path that leads nowhere is answered at once, without reading its body.
  if (url === undefined) throw Object.assign(new Error('Not found'), { statusCode: 404 });
  if (shutdown.signal.aborted) throw new ApiError(503, 'SHUTTING_DOWN', 'This server is stopping. Try again shortly.');
  // In a queue, it would wait behind a commit that is in doubt.
  if (database.isAway) await database.whenReady();
  const { namespace } = request.params as { namespace?: string };
  request.access = await gate.admit(must(config.route, `rule of access for ${url}`), request, namespace);
  // Before the body is read, so that refusing costs next to nothing.
  if (config.route?.startsWork && writer.isBehindWithStarts(request.access.namespace)) throw overloaded();
  // What a person was shown must not stay in the browser for whoever uses it next.
  if (request.access.principal.person || config.route?.caller) reply.header('cache-control', 'no-store');
}

export async function configureHttp(app: NestFastifyApplication): Promise<void> {
  const fastify: FastifyInstance = app.getHttpAdapter().getInstance();
  const limits = app.get(Limits);
  const door = {
    database: app.get(Database),
    gate: app.get(Gate),
    shutdown: app.get(Shutdown),
    writer: app.get(Writer),
  };

  app.useGlobalFilters(new ProblemFilter());
  fastify.decorateRequest('access', null);
  fastify.addHook('onRoute', (options) => {
    options.bodyLimit = limits[bodyLimitOf(options.config?.route)];
  });
  // A hook rather than a guard, so that no body is read before its sender is known.
  fastify.addHook('onRequest', (request, reply) => admit(door, request, reply));

  // Whatever is not an upload is JSON, so that `curl -d` works without a header.
  fastify.removeAllContentTypeParsers();
  fastify.addContentTypeParser('*', { parseAs: 'buffer' }, async (request: FastifyRequest, bytes: Buffer) =>
    request.routeOptions.config.route?.stream === 'upload' ? bytes : parseJsonBody(bytes, limits.jsonDepth),
  );
  await fastify.register(multipart);
  fastify.addHook('preValidation', async (request) => {
    if (request.isMultipart()) request.body = await readUpload(request);
  });
}
