import type { Feature } from '../feature.ts';
import { HeldLanes } from './held-lanes.ts';
import { SetAside } from './set-aside.service.ts';

export const setAside: Feature = { controllers: [], providers: [HeldLanes, SetAside] };
