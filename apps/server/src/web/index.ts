import type { Feature } from '../feature.ts';
import { WebController } from './web.controller.ts';

export const web: Feature = { controllers: [WebController], providers: [] };
