import { InitialSchema } from './1798156800000-initial-schema.ts';

/** Oldest first. A released migration never changes. */
export const migrations = [InitialSchema];
