/**
 * The HTTP API as data. `routes.startWorkflow` holds that call's path, roles and schemas;
 * `BodyOf<'startWorkflow'>` and `ResponseOf<'startWorkflow'>` are its types.
 */
export type * from './accounts.ts';
export type * from './actions.ts';
export type { ApiKey } from './administration.ts';
export type * from './alerts.ts';
export type { AuditAction, AuditEntry, AuditSelection, AuditSubjectKind } from './audit.ts';
export type { Restoration } from './backup.ts';
export type { Attachment, CaseDiagram, Comment, Timeline, TimelineEntry } from './cases.ts';
export type { Json, Page, Problem, ProblemDocument, Variables } from './common.ts';
export type { DecisionResult, EvaluateRequest } from './decisions.ts';
export type { DeployedFile, Deployment, DeployRequest } from './deployments.ts';
export type { DiagramElement, ProcessDiagram } from './diagrams.ts';
export type * from './figures.ts';
export type {
  CockpitChange,
  Column,
  Ending,
  InboxChange,
  InboxCounts,
  InboxFilter,
  InboxItem,
  InboxSelection,
  InboxSort,
  InboxView,
} from './inbox.ts';
export type { Incident, IncidentGroup, IncidentSearch, ResolveRequest } from './incidents.ts';
export type * from './instance-parts.ts';
export type * from './instances.ts';
export type { ActivateRequest, FailRequest, JobSearch, LeasedJob, OpenJob } from './jobs.ts';
export { EFFECT_STATES } from './ledger.ts';
export type { Effect, EffectSummary, Notice } from './ledger.ts';
export type * from './mail.ts';
export type { BroadcastRequest, NearSubscription, PublishRequest, Sent, UnmatchedMessage } from './messages.ts';
export type {
  Migrated,
  MigrateRequest,
  MigrationCheck,
  MigrationFinding,
  MigrationMapping,
  MigrationPlan,
} from './migration.ts';
export { openApiDocument } from './openapi.ts';
export type * from './operations.ts';
export type { ParkedChoice, ParkedDetail } from './parked.ts';
export type { Person, Who } from './people.ts';
export type * from './projects.ts';
export type { Hindrance, JobType, QueueFigures, SeenWorker, TaskQueue } from './queues.ts';
export type { ProcessReleases, ProcessVersion, ReleaseRequest, Signature, Suspension } from './releases.ts';
export type { OwnRequest, RequestDetail, RequestType } from './requests.ts';
export { fullPath, INBOX_ROLES, ROLES, rolesOfPeople, type Role, type Route } from './route.ts';
export { routes, type BodyOf, type ProgramRouteName, type QueryOf, type ResponseOf, type RouteName } from './routes.ts';
export { filterText, quoteText } from './search.ts';
export type * from './search.ts';
export type { Session } from './session.ts';
export type { Draft, EvidenceChange, TaskDetail, TaskResult } from './task-work.ts';
export type { CompleteTaskRequest, Task, TaskSearch } from './tasks.ts';
export { STATUSES } from './workflows.ts';
export type { HistoryEvent, Started, StartRequest, Status, Workflow, WorkflowSummary } from './workflows.ts';
