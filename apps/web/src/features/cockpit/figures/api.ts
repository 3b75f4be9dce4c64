import { defineApi } from '../../../shared/api/client.ts';
import { COCKPIT } from '../frame/query-key.ts';

export const api = defineApi({ getOverview: 'GET /overview', getProcessFigures: 'GET /processes/{id}/figures' });

export const FIGURES = [COCKPIT, 'figures'] as const;
