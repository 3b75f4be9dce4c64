import type { Route } from './route.ts';

export const mailRoutes = {} as const satisfies Record<string, Route>;
