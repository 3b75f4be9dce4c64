import { z } from 'zod';
import { problemDocument } from './common.ts';
import { fullPath, rolesOfPeople, type Role, type Route } from './route.ts';
import { routes } from './routes.ts';

function jsonSchema(schema: z.ZodType, io: 'input' | 'output'): object {
  const { $schema: _dialect, ...rest } = z.toJSONSchema(schema, { io, unrepresentable: 'any' });
  return rest;
}

const TEXT = { type: 'string' };
const BYTES = { type: 'string', format: 'binary' };
const FILES = { type: 'object', additionalProperties: BYTES };

const crossSiteHeader = ({ caller }: Route): object => ({
  name: 'X-Millrace',
  in: 'header',
  required: caller !== undefined,
  description: 'Needed unless the call has an API key. It shows that no page of another site made the call',
  schema: { const: '1' },
});

function parameters(route: Route): object[] {
  const inPath = [...fullPath(route).matchAll(/\{(\w+)\}/g)].map(([, name]) => ({
    name,
    in: 'path',
    required: true,
    schema: TEXT,
  }));
  const inQuery = Object.entries<z.ZodType>(route.query?.shape ?? {}).map(([name, schema]) => ({
    name,
    in: 'query',
    ...(!schema.safeParse(undefined).success && { required: true }),
    schema: jsonSchema(schema, 'output'),
  }));
  const inHeader = [
    ...(route.idempotent ? [{ name: 'Idempotency-Key', in: 'header', schema: TEXT }] : []),
    ...(route.method === 'POST' && !route.global ? [crossSiteHeader(route)] : []),
  ];
  return [...inPath, ...inQuery, ...inHeader];
}

const listed = (roles: readonly Role[]): string => [...new Set(['admin', ...roles])].join(', ');

function access(route: Route): { description: string; security: object[] } {
  if (route.global) return { description: 'Needs a key for all namespaces.', security: [{ apiKey: [] }] };
  if (route.caller === 'anyone') return { description: 'Needs no credential.', security: [] };
  const [ofKeys, ofPeople] = [listed(route.roles), listed(rolesOfPeople(route))];
  if (route.caller === 'person') {
    return { description: `Only for someone who has signed in. Roles: ${ofPeople}.`, security: [{ session: [] }] };
  }
  return {
    description: ofKeys === ofPeople ? `Roles: ${ofKeys}.` : `Roles of a key: ${ofKeys}. Of a person: ${ofPeople}.`,
    security: [{ apiKey: [] }, { session: [] }],
  };
}

function requestContent({ stream, body, multipart }: Route): object | undefined {
  if (stream === 'upload') return { 'application/octet-stream': { schema: BYTES } };
  if (!body) return undefined;
  return {
    'application/json': { schema: jsonSchema(body, 'input') },
    ...(multipart && { 'multipart/form-data': { schema: FILES } }),
  };
}

function success({ stream, response }: Route): object {
  if (stream === 'download') return { description: 'The file', content: { '*/*': { schema: BYTES } } };
  const schema = jsonSchema(response, 'output');
  return stream === 'events'
    ? { description: "The schema is that of each event's data", content: { 'text/event-stream': { schema } } }
    : { description: 'Done', content: { 'application/json': { schema } } };
}

function operation(operationId: string, route: Route): object {
  const content = requestContent(route);
  return {
    operationId,
    summary: route.summary,
    ...access(route),
    parameters: parameters(route),
    ...(content && { requestBody: { required: true, content } }),
    responses: { [route.status ?? 200]: success(route), default: { $ref: '#/components/responses/Problem' } },
  };
}

const SESSION = {
  type: 'apiKey',
  in: 'cookie',
  name: 'millrace.default',
  description: 'Set by signing in. Its name ends in the namespace, and over https it begins with `__Host-`',
};

export function openApiDocument(): object {
  const paths: Record<string, Record<string, object>> = {};
  for (const [name, route] of Object.entries<Route>(routes)) {
    (paths[fullPath(route)] ??= {})[route.method.toLowerCase()] = operation(name, route);
  }
  return {
    openapi: '3.1.0',
    info: { title: 'Millrace', version: '1', license: { name: 'Apache-2.0', identifier: 'Apache-2.0' } },
    paths,
    components: {
      securitySchemes: { apiKey: { type: 'http', scheme: 'bearer' }, session: SESSION },
      responses: {
        Problem: {
          description: 'The request was refused. `detail` names the cause and the next step',
          content: { 'application/problem+json': { schema: jsonSchema(problemDocument, 'output') } },
        },
      },
    },
  };
}
