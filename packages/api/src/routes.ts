import type { z } from 'zod';
import { administrationRoutes } from './administration.ts';
import { controlRoutes } from './control.ts';
import { decisionRoutes } from './decisions.ts';
import { deploymentRoutes } from './deployments.ts';
import { incidentRoutes } from './incidents.ts';
import { jobRoutes } from './jobs.ts';
import { ledgerRoutes } from './ledger.ts';
import { messageRoutes } from './messages.ts';
import { queueRoutes } from './queues.ts';
import { taskRoutes } from './tasks.ts';
import { workflowRoutes } from './workflows.ts';

export const routes = {
  ...deploymentRoutes,
  ...workflowRoutes,
  ...controlRoutes,
  ...messageRoutes,
  ...jobRoutes,
  ...queueRoutes,
  ...taskRoutes,
  ...incidentRoutes,
  ...ledgerRoutes,
  ...decisionRoutes,
  ...administrationRoutes,
} as const;

type Routes = typeof routes;
export type RouteName = keyof Routes;
export type BodyOf<Name extends RouteName> = Routes[Name] extends { body: infer Body } ? z.output<Body> : undefined;
export type QueryOf<Name extends RouteName> = Routes[Name] extends { query: infer Query } ? z.output<Query> : undefined;
export type ResponseOf<Name extends RouteName> = z.output<Routes[Name]['response']>;
