import type { Feature } from '../feature.ts';
import { ActionsController } from './actions.controller.ts';
import { Actions } from './actions.service.ts';

export const actions: Feature = { controllers: [ActionsController], providers: [Actions] };
