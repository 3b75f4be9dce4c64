import type { Feature } from '../feature.ts';
import { StandbyWatch } from './standby-watch.ts';

export const region: Feature = { controllers: [], providers: [StandbyWatch] };
