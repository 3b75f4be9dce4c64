import type { Feature } from '../feature.ts';

export const web: Feature = { controllers: [], providers: [] };
