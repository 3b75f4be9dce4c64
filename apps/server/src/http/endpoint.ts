import { fullPath, routes, type BodyOf, type QueryOf, type Route, type RouteName } from '@millrace/api';
import { applyDecorators, createParamDecorator, Get, HttpCode, Post, type ExecutionContext } from '@nestjs/common';
import { RouteConfig } from '@nestjs/platform-fastify';
import type { FastifyReply, FastifyRequest } from 'fastify';
import type { Access } from '../access/gate.ts';
import type { Namespace } from '../access/namespace.ts';
import type { Principal } from '../access/principal.ts';
import { receiptForRequest, type Receipt } from '../receipts/receipt.ts';
import { checksumOf } from '../storage/hashes.ts';
import { must } from '../support/collections.ts';
import { checkText } from './json-body.ts';
import { validate } from './validation.ts';

declare module 'fastify' {
  interface FastifyContextConfig {
    route?: Route;
    /** It touches no data, and needs no credential. */
    open?: true;
  }
  interface FastifyRequest {
    access: Access | null;
  }
}

/** A request that has passed the gate and its schemas. */
export interface Call<Name extends RouteName> {
  /** For a global route, the namespace `default`. */
  namespace: Namespace;
  principal: Principal;
  /** The id or key in the path. */
  id: string;
  body: BodyOf<Name>;
  query: QueryOf<Name>;
  /** The body of an upload. */
  upload: (typeof routes)[Name] extends { stream: 'upload' } ? Buffer : undefined;
  receipt: Receipt | undefined;
  /** The header as it came. Only a route with no `receipt` needs it. */
  idempotencyKey: string | undefined;
  /** The caller as they are now, or nothing if they would no longer be let in. For answers that go on and on. */
  recheck(this: void): Promise<Principal | undefined>;
  /** Fires if the caller hangs up before the answer. */
  hangUp(this: void): AbortSignal;
}

/** Gives a handler the method, path, roles and schemas of one route of the API. */
export function Endpoint(name: RouteName): MethodDecorator {
  const route: Route = routes[name];
  const path = fullPath(route)
    .replaceAll(':', '::')
    .replaceAll(/\{(\w+)\}/g, (_, parameter) => (parameter === 'namespace' ? ':namespace' : ':id'));
  return applyDecorators(
    (route.method === 'GET' ? Get : Post)(path),
    HttpCode(route.status ?? 200),
    RouteConfig({ route }),
  );
}

export const OpenEndpoint = (path: string): MethodDecorator => applyDecorators(Get(path), RouteConfig({ open: true }));

function hangUpOf({ raw }: FastifyReply): AbortSignal {
  const controller = new AbortController();
  const { socket } = raw;
  const hangUp = (): unknown => raw.writableEnded || controller.abort();
  if (raw.destroyed || socket?.writable === false) hangUp();
  // At the caller's FIN, Node ends our side too: an answer is dropped from then on, though 'close' comes only later.
  socket?.once('end', hangUp);
  raw.once('close', () => {
    socket?.off('end', hangUp);
    hangUp();
  });
  return controller.signal;
}

export function receiptOf(
  { namespace, principal, id }: Pick<Call<RouteName>, 'namespace' | 'principal' | 'id'>,
  { path }: Route,
  key: string,
  content: unknown,
): Receipt {
  // One person must never be given the stored answer to another.
  return receiptForRequest([namespace.id, path, id, ...(principal.person ? [principal.id] : [])], key, content);
}

function callOf(context: ExecutionContext): Call<RouteName> {
  const [request, reply] = context.getArgs<[FastifyRequest<{ Params: { id?: string } }>, FastifyReply]>();
  const route = must(request.routeOptions.config.route, 'route');
  const { namespace, principal, recheck } = must(request.access, 'checked credential');
  const { id = '' } = request.params;
  checkText(id, 'The path');
  const body = route.body && validate(route.body, request.body ?? {}, 'The body');
  const query = route.query && validate(route.query, request.query, 'The query');
  for (const value of Object.values(query ?? {})) if (typeof value === 'string') checkText(value, 'The query');
  const idempotencyKey = request.headers['idempotency-key']?.toString();
  const key = route.idempotent ? idempotencyKey : undefined;
  const upload = route.stream === 'upload' ? ((request.body as Buffer | undefined) ?? Buffer.alloc(0)) : undefined;
  const content = (): unknown => (upload ? [query, checksumOf(upload).toString('hex')] : body);
  const receipt = key === undefined ? undefined : receiptOf({ namespace, principal, id }, route, key, content());
  const hangUp = (): AbortSignal => hangUpOf(reply);
  return { namespace, principal, id, body, query, upload, receipt, idempotencyKey, recheck, hangUp } as Call<RouteName>;
}

/** The handler's one parameter, a `Call`. */
export const Input = createParamDecorator((_: unknown, context: ExecutionContext) => callOf(context));
