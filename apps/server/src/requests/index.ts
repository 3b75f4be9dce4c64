import type { Feature } from '../feature.ts';
import { RequestReader } from './request-reader.ts';
import { RequestTypes } from './request-types.ts';
import { RequestsController } from './requests.controller.ts';
import { RequestsService } from './requests.service.ts';

export const requests: Feature = {
  controllers: [RequestsController],
  providers: [RequestReader, RequestsService, RequestTypes],
};
