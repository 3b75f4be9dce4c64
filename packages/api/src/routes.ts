import type { z } from 'zod';
import { accountRoutes } from './accounts.ts';
import { actionRoutes } from './actions.ts';
import { administrationRoutes } from './administration.ts';
import { alertRoutes } from './alerts.ts';
import { auditRoutes } from './audit.ts';
import { backupRoutes } from './backup.ts';
import { caseRoutes } from './cases.ts';
import { controlRoutes } from './control.ts';
import { decisionRoutes } from './decisions.ts';
import { deployedFileRoutes, deploymentRoutes } from './deployments.ts';
import { diagramRoutes } from './diagrams.ts';
import { figureRoutes } from './figures.ts';
import { inboxRoutes } from './inbox.ts';
import { incidentRoutes } from './incidents.ts';
import { instanceRoutes } from './instances.ts';
import { jobRoutes } from './jobs.ts';
import { ledgerRoutes } from './ledger.ts';
import { mailRoutes } from './mail.ts';
import { messageRoutes } from './messages.ts';
import { migrationRoutes } from './migration.ts';
import { operationApprovalRoutes, operationRoutes } from './operations.ts';
import { parkedRoutes } from './parked.ts';
import { projectRoutes } from './projects.ts';
import { queueRoutes } from './queues.ts';
import { releaseRoutes } from './releases.ts';
import { requestRoutes } from './requests.ts';
import { searchRoutes } from './search.ts';
import { sessionRoutes } from './session.ts';
import { taskWorkRoutes } from './task-work.ts';
import { taskRoutes } from './tasks.ts';
import { workflowRoutes } from './workflows.ts';

/** What programs call. The SDK has each of these. */
const programRoutes = {
  ...deploymentRoutes,
  ...diagramRoutes,
  ...releaseRoutes,
  ...workflowRoutes,
  ...searchRoutes,
  ...instanceRoutes,
  ...controlRoutes,
  ...actionRoutes,
  ...migrationRoutes,
  ...messageRoutes,
  ...jobRoutes,
  ...queueRoutes,
  ...taskRoutes,
  ...incidentRoutes,
  ...figureRoutes,
  ...alertRoutes,
  ...ledgerRoutes,
  ...decisionRoutes,
  ...operationRoutes,
  ...auditRoutes,
  ...backupRoutes,
  ...administrationRoutes,
} as const;

export const routes = {
  ...programRoutes,
  ...sessionRoutes,
  ...accountRoutes,
  ...inboxRoutes,
  ...taskWorkRoutes,
  ...parkedRoutes,
  ...operationApprovalRoutes,
  ...caseRoutes,
  ...requestRoutes,
  ...mailRoutes,
  ...projectRoutes,
  ...deployedFileRoutes,
} as const;

type Routes = typeof routes;
export type RouteName = keyof Routes;
export type ProgramRouteName = keyof typeof programRoutes;
export type BodyOf<Name extends RouteName> = Routes[Name] extends { body: infer Body } ? z.output<Body> : undefined;
export type QueryOf<Name extends RouteName> = Routes[Name] extends { query: infer Query } ? z.output<Query> : undefined;
export type ResponseOf<Name extends RouteName> = z.output<Routes[Name]['response']>;
