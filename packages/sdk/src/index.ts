/**
 * The client and the worker.
 *
 *     const millrace = new Millrace();              // reads MILLRACE_URL and MILLRACE_API_KEY
 *     await millrace.deploy(['order.bpmn']);
 *     await millrace.start({ workflowType: 'order', workflowId: 'order-981', input: { total: 40 } });
 *
 *     const worker = millrace.work({
 *       'charge-card': async (job) => {
 *         const charge = await payments.charge(job.variables.total, { idempotencyKey: job.operationKey });
 *         if (charge.declined) throw new BpmnError('CardDeclined');
 *         return { receipt: charge.id };
 *       },
 *     });
 *
 *     const { status, variables } = await millrace.result('order-981');
 *     await worker.stop();
 */
export { Millrace } from './client.ts';
export type { DebugOptions, DebugReport, DebugTarget } from './debug.ts';
export { MillraceError } from './errors.ts';
export type { CallOptions, MutationOptions } from './http/caller.ts';
export type { DiagramNames } from './names.ts';
export { paginate } from './paginate.ts';
export type { Resource } from './resources.ts';
export type { ResultOptions } from './result.ts';
export type { ClientOptions } from './settings.ts';
export type { Job, JobHandler, JobHandlers, StatusResult } from './worker/job.ts';
export { BpmnError, JobFailure, type BpmnErrorOptions, type JobFailureOptions } from './worker/job-errors.ts';
export type { WorkerOptions } from './worker/options.ts';
export type { Schema } from './worker/standard-schema.ts';
export { typedHandler, type JobSchemas, type TypedHandler } from './worker/typed-handler.ts';
export type { Worker } from './worker/worker.ts';
export type {
  ActionPreview,
  Alert,
  AlertChannel,
  AlertCondition,
  AlertDelivery,
  AlertMessage,
  AlertRule,
  ApiKey,
  DecisionResult,
  InstanceAction,
  Deployment,
  Durations,
  Effect,
  ElementFigures,
  Figure,
  Figures,
  FoundWorkflow,
  Hindrance,
  HistoryEvent,
  Incident,
  IncidentGroup,
  JobType,
  Json,
  LeasedJob,
  Migrated,
  MigrationCheck,
  MigrationPlan,
  NearSubscription,
  Notice,
  OpenJob,
  Operation,
  OperationItem,
  OperationPreview,
  OperationProposal,
  OperationResult,
  OperationStatus,
  OperationTrial,
  Overview,
  Page,
  Period,
  Problem,
  ProcessFigures,
  ProcessReleases,
  QueueFigures,
  SavedView,
  SearchField,
  SeenWorker,
  Sent,
  Started,
  StartRequest,
  Status,
  Suspension,
  Task,
  TaskQueue,
  UnmatchedMessage,
  Variables,
  Workflow,
  WorkflowSummary,
} from '@millrace/api';
