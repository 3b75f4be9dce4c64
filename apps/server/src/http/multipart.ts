import type { DeployRequest } from '@millrace/api';
import type { FastifyRequest } from 'fastify';
import { ApiError, invalid } from './api-error.ts';
import { checkText } from './json-body.ts';
import { tooLarge } from './problems.ts';

type Resource = DeployRequest['resources'][number];

async function readParts(request: FastifyRequest): Promise<Resource[]> {
  const { bodyLimit } = request.routeOptions;
  const resources: Resource[] = [];
  let bytes = 0;
  for await (const part of request.parts({ limits: { fileSize: bodyLimit, fieldSize: 1000 } })) {
    if (part.type !== 'file') {
      throw invalid('NOT_A_FILE', `The part "${part.fieldname}" is not a file. With curl, send -F file=@order.bpmn.`);
    }
    const content = await part.toBuffer();
    bytes += content.length;
    if (bytes > bodyLimit) throw tooLarge(request);
    const name = part.filename || part.fieldname;
    checkText(name, 'A file name');
    resources.push({ name, content: content.toString('base64'), encoding: 'base64' });
  }
  return resources;
}

/** Reads uploaded files into the body that a JSON deployment would have had. */
export async function readUpload(request: FastifyRequest): Promise<DeployRequest> {
  const { route } = request.routeOptions.config;
  if (route?.stream === 'upload') {
    throw invalid(
      'INVALID_REQUEST',
      'This call takes the file itself as its body. With curl, use --data-binary @FILE.',
    );
  }
  if (!route?.multipart) {
    throw invalid('INVALID_REQUEST', 'This call takes JSON, not an upload. Send it as application/json.');
  }
  if (Number(request.headers['content-length']) > request.routeOptions.bodyLimit) throw tooLarge(request);
  try {
    return { resources: await readParts(request) };
  } catch (error) {
    if (error instanceof ApiError || !(error instanceof Error) || 'statusCode' in error) throw error;
    throw invalid('MALFORMED_UPLOAD', `The upload cannot be read: ${error.message}. Send it again.`);
  }
}
