import type { Feature } from '../feature.ts';

export const inbox: Feature = { controllers: [], providers: [] };
