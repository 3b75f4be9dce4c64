import type { Feature } from '../feature.ts';

export const accounts: Feature = { controllers: [], providers: [] };
