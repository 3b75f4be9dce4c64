import type { ProgramRouteName, routes } from '@millrace/api';

/**
 * What makes it safe to send a call again when its answer is lost: an idempotency `key`; nothing, because it is
 * `harmless`; or it is `never` safe.
 */
export type Repeat = 'key' | 'harmless' | 'never';

type Route<Name extends ProgramRouteName> = (typeof routes)[Name];

/** The compiler holds this table to the API's own, without the SDK loading that or its schemas. */
type Endpoints = {
  [Name in ProgramRouteName]: Pick<Route<Name>, 'method' | 'path'> & {
    repeat: Route<Name> extends { idempotent: true } ? Repeat : Exclude<Repeat, 'key'>;
  } & (Route<Name> extends { global: true } ? { global: true } : { global?: never });
};

export const endpoints: Endpoints = {
  deploy: { method: 'POST', path: '/deployments', repeat: 'key' },
  getProcessDiagram: { method: 'GET', path: '/processes/{processId}/diagram', repeat: 'harmless' },
  getReleases: { method: 'GET', path: '/processes/{id}/releases', repeat: 'harmless' },
  releaseProcess: { method: 'POST', path: '/processes/{id}/release', repeat: 'key' },
  stopStarts: { method: 'POST', path: '/processes/{id}/stop-starts', repeat: 'key' },
  allowStarts: { method: 'POST', path: '/processes/{id}/allow-starts', repeat: 'key' },
  discardHeldStarts: { method: 'POST', path: '/processes/{id}/discard-held-starts', repeat: 'key' },
  suspendProcess: { method: 'POST', path: '/processes/{id}/suspend', repeat: 'key' },
  resumeProcess: { method: 'POST', path: '/processes/{id}/resume', repeat: 'key' },
  startWorkflow: { method: 'POST', path: '/workflows', repeat: 'key' },
  // Each item has a key of its own.
  startWorkflows: { method: 'POST', path: '/workflows:start', repeat: 'harmless' },
  awaitWorkflows: { method: 'POST', path: '/workflows:await', repeat: 'harmless' },
  getWorkflow: { method: 'GET', path: '/workflows/{workflowId}', repeat: 'harmless' },
  getHistory: { method: 'GET', path: '/workflows/{workflowId}/history', repeat: 'harmless' },
  getInstance: { method: 'GET', path: '/instances/{executionId}', repeat: 'harmless' },
  getInstanceState: { method: 'GET', path: '/instances/{executionId}/state', repeat: 'harmless' },
  getInstanceTimeline: { method: 'GET', path: '/instances/{executionId}/timeline', repeat: 'harmless' },
  getVariableHistory: { method: 'GET', path: '/instances/{executionId}/variable-history', repeat: 'harmless' },
  getInstanceChoices: { method: 'GET', path: '/instances/{executionId}/choices', repeat: 'harmless' },
  getInstanceChildren: { method: 'GET', path: '/instances/{executionId}/children', repeat: 'harmless' },
  exportHistory: { method: 'GET', path: '/instances/{executionId}/export', repeat: 'harmless' },
  terminateWorkflow: { method: 'POST', path: '/workflows/{workflowId}/terminate', repeat: 'key' },
  resetWorkflow: { method: 'POST', path: '/workflows/{workflowId}/reset', repeat: 'key' },
  performAction: { method: 'POST', path: '/workflows/{workflowId}/actions', repeat: 'key' },
  previewAction: { method: 'POST', path: '/workflows/{workflowId}/actions:preview', repeat: 'harmless' },
  modifyWorkflow: { method: 'POST', path: '/workflows/{workflowId}/modify', repeat: 'key' },
  signalWorkflow: { method: 'POST', path: '/workflows/{workflowId}/signal', repeat: 'key' },
  queryWorkflow: { method: 'POST', path: '/workflows/{workflowId}/query', repeat: 'harmless' },
  updateWorkflow: { method: 'POST', path: '/workflows/{workflowId}/update', repeat: 'key' },
  cancelWorkflow: { method: 'POST', path: '/workflows/{workflowId}/cancel', repeat: 'key' },
  migrateWorkflow: { method: 'POST', path: '/workflows/{workflowId}/migrate', repeat: 'key' },
  planMigration: { method: 'POST', path: '/migrations:plan', repeat: 'harmless' },
  checkMigration: { method: 'POST', path: '/migrations:check', repeat: 'harmless' },
  searchWorkflows: { method: 'POST', path: '/workflows:search', repeat: 'harmless' },
  countWorkflows: { method: 'POST', path: '/workflows:count', repeat: 'harmless' },
  exportWorkflows: { method: 'GET', path: '/workflows:export', repeat: 'harmless' },
  listSearchFields: { method: 'GET', path: '/search-fields', repeat: 'harmless' },
  checkFilter: { method: 'POST', path: '/filters:check', repeat: 'harmless' },
  listViews: { method: 'GET', path: '/views', repeat: 'harmless' },
  saveView: { method: 'POST', path: '/views', repeat: 'key' },
  removeView: { method: 'POST', path: '/views:remove', repeat: 'key' },
  publishMessage: { method: 'POST', path: '/messages', repeat: 'key' },
  broadcastSignal: { method: 'POST', path: '/signals', repeat: 'key' },
  // The jobs in a lost answer come back when their leases run out, whether or not the poll is repeated.
  activateJobs: { method: 'POST', path: '/jobs:activate', repeat: 'harmless' },
  // The lease token does for a job's answers what a key would, and costs the server no row.
  completeJob: { method: 'POST', path: '/jobs/{key}/complete', repeat: 'harmless' },
  completeJobs: { method: 'POST', path: '/jobs:complete', repeat: 'harmless' },
  failJob: { method: 'POST', path: '/jobs/{key}/fail', repeat: 'harmless' },
  throwFromJob: { method: 'POST', path: '/jobs/{key}/throw', repeat: 'harmless' },
  heartbeatJob: { method: 'POST', path: '/jobs/{key}/heartbeat', repeat: 'harmless' },
  searchJobs: { method: 'POST', path: '/jobs:search', repeat: 'harmless' },
  searchJobTypes: { method: 'POST', path: '/job-types:search', repeat: 'harmless' },
  limitJobType: { method: 'POST', path: '/job-types:limit', repeat: 'key' },
  pauseJobType: { method: 'POST', path: '/job-types:pause', repeat: 'key' },
  resumeJobType: { method: 'POST', path: '/job-types:resume', repeat: 'key' },
  searchTaskQueues: { method: 'POST', path: '/task-queues:search', repeat: 'harmless' },
  limitTaskQueue: { method: 'POST', path: '/task-queues:limit', repeat: 'key' },
  searchWorkers: { method: 'POST', path: '/workers:search', repeat: 'harmless' },
  searchUnmatchedMessages: { method: 'POST', path: '/unmatched-messages:search', repeat: 'harmless' },
  getUnmatchedMessage: { method: 'GET', path: '/unmatched-messages/{key}', repeat: 'harmless' },
  deliverUnmatchedMessage: { method: 'POST', path: '/unmatched-messages/{key}/deliver', repeat: 'key' },
  dismissUnmatchedMessage: { method: 'POST', path: '/unmatched-messages/{key}/dismiss', repeat: 'key' },
  searchTasks: { method: 'POST', path: '/tasks:search', repeat: 'harmless' },
  completeTask: { method: 'POST', path: '/tasks/{key}/complete', repeat: 'key' },
  searchIncidents: { method: 'POST', path: '/incidents:search', repeat: 'harmless' },
  searchIncidentGroups: { method: 'POST', path: '/incident-groups:search', repeat: 'harmless' },
  resolveIncident: { method: 'POST', path: '/incidents/{key}/resolve', repeat: 'key' },
  getOverview: { method: 'GET', path: '/overview', repeat: 'harmless' },
  getProcessFigures: { method: 'GET', path: '/processes/{id}/figures', repeat: 'harmless' },
  listAlertRules: { method: 'GET', path: '/alert-rules', repeat: 'harmless' },
  // The answers to these two hold a secret, which the server does not store for a repeat.
  createAlertRule: { method: 'POST', path: '/alert-rules', repeat: 'never' },
  rotateAlertSecret: { method: 'POST', path: '/alert-rules/{id}/rotate-secret', repeat: 'never' },
  changeAlertRule: { method: 'POST', path: '/alert-rules/{id}/change', repeat: 'key' },
  deleteAlertRule: { method: 'POST', path: '/alert-rules/{id}/delete', repeat: 'key' },
  testAlertRule: { method: 'POST', path: '/alert-rules/{id}/test', repeat: 'key' },
  searchAlertDeliveries: { method: 'POST', path: '/alert-deliveries:search', repeat: 'harmless' },
  searchEffects: { method: 'POST', path: '/effects:search', repeat: 'harmless' },
  searchNotices: { method: 'POST', path: '/notices:search', repeat: 'harmless' },
  evaluateDecision: { method: 'POST', path: '/decisions/{id}/evaluate', repeat: 'harmless' },
  previewOperation: { method: 'POST', path: '/operations:preview', repeat: 'harmless' },
  proposeOperation: { method: 'POST', path: '/operations', repeat: 'key' },
  searchOperations: { method: 'POST', path: '/operations:search', repeat: 'harmless' },
  getOperation: { method: 'GET', path: '/operations/{id}', repeat: 'harmless' },
  tryOperation: { method: 'GET', path: '/operations/{id}/trials', repeat: 'harmless' },
  searchOperationItems: { method: 'POST', path: '/operations/{id}/items:search', repeat: 'harmless' },
  exportOperationItems: { method: 'GET', path: '/operations/{id}/items:export', repeat: 'harmless' },
  withdrawOperation: { method: 'POST', path: '/operations/{id}/withdraw', repeat: 'key' },
  pauseOperation: { method: 'POST', path: '/operations/{id}/pause', repeat: 'key' },
  resumeOperation: { method: 'POST', path: '/operations/{id}/resume', repeat: 'key' },
  stopOperation: { method: 'POST', path: '/operations/{id}/stop', repeat: 'key' },
  getOperationSettings: { method: 'GET', path: '/operation-settings', repeat: 'harmless' },
  setOperationSettings: { method: 'POST', path: '/operation-settings', repeat: 'key' },
  searchAudit: { method: 'POST', path: '/audit:search', repeat: 'harmless' },
  exportAudit: { method: 'GET', path: '/audit:export', repeat: 'harmless' },
  createNamespace: { method: 'POST', path: '/namespaces', global: true, repeat: 'key' },
  // The server stores no answer that holds a secret, so a repeat would make a second key.
  createApiKey: { method: 'POST', path: '/api-keys', repeat: 'never' },
  listApiKeys: { method: 'GET', path: '/api-keys', repeat: 'harmless' },
  revokeApiKey: { method: 'POST', path: '/api-keys/{id}/revoke', repeat: 'key' },
  advanceClock: { method: 'POST', path: '/clock:advance', global: true, repeat: 'key' },
};
