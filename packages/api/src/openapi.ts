import { z } from 'zod';
import { problemDocument } from './common.ts';
import { fullPath, type Route } from './route.ts';
import { routes } from './routes.ts';

function jsonSchema(schema: z.ZodType, io: 'input' | 'output'): object {
  const { $schema: _dialect, ...rest } = z.toJSONSchema(schema, { io, unrepresentable: 'any' });
  return rest;
}

function parameters(route: Route): object[] {
  const text = { type: 'string' };
  const inPath = [...fullPath(route).matchAll(/\{(\w+)\}/g)].map(([, name]) => ({
    name,
    in: 'path',
    required: true,
    schema: text,
  }));
  const inQuery = Object.entries<z.ZodType>(route.query?.shape ?? {}).map(([name, schema]) => ({
    name,
    in: 'query',
    schema: jsonSchema(schema, 'output'),
  }));
  const inHeader = route.idempotent ? [{ name: 'Idempotency-Key', in: 'header', schema: text }] : [];
  return [...inPath, ...inQuery, ...inHeader];
}

const FILES = { type: 'object', additionalProperties: { type: 'string', format: 'binary' } };

function operation(operationId: string, route: Route): object {
  const content = route.body && {
    'application/json': { schema: jsonSchema(route.body, 'input') },
    ...(route.multipart && { 'multipart/form-data': { schema: FILES } }),
  };
  return {
    operationId,
    summary: route.summary,
    description: route.global ? 'Needs a key for all namespaces.' : `Roles: ${['admin', ...route.roles].join(', ')}.`,
    parameters: parameters(route),
    ...(content && { requestBody: { required: true, content } }),
    responses: {
      [route.status ?? 200]: {
        description: 'Done',
        content: { 'application/json': { schema: jsonSchema(route.response, 'output') } },
      },
      default: { $ref: '#/components/responses/Problem' },
    },
  };
}

export function openApiDocument(): object {
  const paths: Record<string, Record<string, object>> = {};
  for (const [name, route] of Object.entries<Route>(routes)) {
    (paths[fullPath(route)] ??= {})[route.method.toLowerCase()] = operation(name, route);
  }
  return {
    openapi: '3.1.0',
    info: { title: 'Millrace', version: '1', license: { name: 'Apache-2.0', identifier: 'Apache-2.0' } },
    security: [{ apiKey: [] }],
    paths,
    components: {
      securitySchemes: { apiKey: { type: 'http', scheme: 'bearer' } },
      responses: {
        Problem: {
          description: 'The request was refused. `detail` names the cause and the next step',
          content: { 'application/problem+json': { schema: jsonSchema(problemDocument, 'output') } },
        },
      },
    },
  };
}
