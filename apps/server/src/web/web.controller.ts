import { Controller, NotFoundException, Req, Res } from '@nestjs/common';
import type { FastifyReply, FastifyRequest } from 'fastify';
import { ApiError } from '../http/api-error.ts';
import { OpenEndpoint } from '../http/endpoint.ts';
import { readAsset, readPage, type BuiltFile } from './built-files.ts';
import { SECURITY_HEADERS } from './headers.ts';

const APP_PATH =
  /^(?:\/n\/[^/?]+)?(?:\/(?:sign-in|inbox|modeller|cockpit|requests|admin|profile)(?:[/?]|$)|\/?(?:\?|$))/;
const API_PATH = /^\/v\d+(?:[/?]|$)/;

function send(reply: FastifyReply, status: number, { content, headers }: BuiltFile): void {
  void reply
    .status(status)
    .headers({ ...SECURITY_HEADERS, ...headers })
    .send(content);
}

@Controller()
export class WebController {
  @OpenEndpoint('/assets/:name')
  async asset(@Req() request: FastifyRequest<{ Params: { name: string } }>, @Res() reply: FastifyReply): Promise<void> {
    const file = await readAsset(request.params.name, request.headers['accept-encoding']);
    if (!file) throw new NotFoundException();
    send(reply, 200, file);
  }

  /** Where a path leads nowhere, a browser gets the app's own page that says so, and a program gets a problem. */
  @OpenEndpoint('/*')
  async page(@Req() { url, headers }: FastifyRequest, @Res() reply: FastifyReply): Promise<void> {
    const isKnown = APP_PATH.test(url);
    if (!isKnown && (API_PATH.test(url) || !headers.accept?.includes('text/html'))) throw new NotFoundException();
    const file = await readPage();
    if (!file) throw new ApiError(503, 'WEB_APP_NOT_BUILT', 'The web app is not built. Run `npm run build`.');
    send(reply, isKnown ? 200 : 404, file);
  }
}
