import type { Route } from './route.ts';

export const accountRoutes = {} as const satisfies Record<string, Route>;
