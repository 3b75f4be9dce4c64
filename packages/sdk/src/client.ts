import type * as Api from '@millrace/api';
import { Closings } from './closings.ts';
import { debugJob, type DebugOptions, type DebugReport, type DebugTarget } from './debug.ts';
import { Caller, type CallOptions, type MutationOptions } from './http/caller.ts';
import type { DiagramNames, Naming } from './names.ts';
import { encodeResources, type Resource } from './resources.ts';
import { awaitResult, type ResultOptions } from './result.ts';
import { readSettings, type ClientOptions } from './settings.ts';
import { Starts } from './starts.ts';
import type { JobHandlers } from './worker/job.ts';
import type { WorkerOptions } from './worker/options.ts';
import { startWorker, type Worker } from './worker/worker.ts';

/** The longest that the server holds an answer. */
const MAX_HOLD_MS = 60_000;
/** An export counts every table before it sends its first byte. */
const EXPORT_HOLD_MS = 30 * 60_000;

/** The API of one namespace. Make one and share it: it keeps its connections alive, and needs no closing. */
export class Millrace<Names extends DiagramNames = DiagramNames> {
  readonly #caller: Caller;
  readonly #starts: Starts;
  readonly #closings: Closings;

  constructor(options: ClientOptions = {}) {
    this.#caller = new Caller(readSettings(options));
    this.#starts = new Starts(this.#caller);
    this.#closings = new Closings(this.#caller);
  }

  /** Deploys diagrams, decisions and forms together. The same bytes make no new version. */
  async deploy(resources: readonly Resource[], options?: MutationOptions): Promise<Api.Deployment> {
    return this.#caller.call('deploy', { ...options, body: { resources: await encodeResources(resources) } });
  }

  /** What is drawn of a process, and the names of its elements. */
  diagram(id: string, query?: Api.QueryOf<'getProcessDiagram'>, options?: CallOptions): Promise<Api.ProcessDiagram> {
    return this.#caller.call('getProcessDiagram', { ...options, id, query });
  }

  /** A process's versions, with their running instances and their share of new starts. */
  getReleases(id: string, options?: CallOptions): Promise<Api.ProcessReleases> {
    return this.#caller.call('getReleases', { ...options, id });
  }

  /** Chooses the version that takes new starts, and maybe another that takes a share of them. */
  async releaseProcess(id: string, body: Api.BodyOf<'releaseProcess'>, options?: MutationOptions): Promise<void> {
    await this.#caller.call('releaseProcess', { ...options, id, body });
  }

  /** Refuses or holds new starts. Running instances go on. */
  async stopStarts(id: string, body: Api.BodyOf<'stopStarts'>, options?: MutationOptions): Promise<void> {
    await this.#caller.call('stopStarts', { ...options, id, body });
  }

  async allowStarts(id: string, body: Api.BodyOf<'allowStarts'>, options?: MutationOptions): Promise<void> {
    await this.#caller.call('allowStarts', { ...options, id, body });
  }

  discardHeldStarts(
    id: string,
    body: Api.BodyOf<'discardHeldStarts'>,
    options?: MutationOptions,
  ): Promise<{ discarded: number }> {
    return this.#caller.call('discardHeldStarts', { ...options, id, body });
  }

  /** Holds the jobs, timers, tasks and starts of a process, or of one version. */
  async suspendProcess(id: string, body: Api.BodyOf<'suspendProcess'>, options?: MutationOptions): Promise<void> {
    await this.#caller.call('suspendProcess', { ...options, id, body });
  }

  async resumeProcess(id: string, body: Api.BodyOf<'resumeProcess'>, options?: MutationOptions): Promise<void> {
    await this.#caller.call('resumeProcess', { ...options, id, body });
  }

  start(
    body: Naming<Api.StartRequest, 'workflowType', Names['processId']>,
    options?: MutationOptions,
  ): Promise<Api.Started> {
    return this.#starts.send(body, options);
  }

  /** Reads the latest run. With `wait`, the answer is held until it closes or the time is up. */
  get(workflowId: string, query: Api.QueryOf<'getWorkflow'> = {}, options?: CallOptions): Promise<Api.Workflow> {
    const holdMs = query.wait ? MAX_HOLD_MS : 0;
    return this.#caller.call('getWorkflow', { ...options, id: workflowId, query, holdMs });
  }

  /** Waits until the workflow closes, whichever way: look at `status`. One that is parked has not closed. */
  result(workflowId: string, options: ResultOptions = {}): Promise<Api.Workflow> {
    return awaitResult(this.#caller, this.#closings, workflowId, options);
  }

  history(
    workflowId: string,
    query?: Api.QueryOf<'getHistory'>,
    options?: CallOptions,
  ): Promise<Api.Page<Api.HistoryEvent>> {
    return this.#caller.call('getHistory', { ...options, id: workflowId, query });
  }

  /** This and the next six take an `executionId`. */
  instance(id: string, options?: CallOptions): Promise<Api.InstanceDetail> {
    return this.#caller.call('getInstance', { ...options, id });
  }

  /** The path, waits, variables and effects as they were after an event. */
  stateAt(
    id: string,
    query?: Api.QueryOf<'getInstanceState'>,
    options?: CallOptions,
  ): Promise<Api.ResponseOf<'getInstanceState'>> {
    return this.#caller.call('getInstanceState', { ...options, id, query });
  }

  /** The events that tell its story. */
  timeline(
    id: string,
    query?: Api.QueryOf<'getInstanceTimeline'>,
    options?: CallOptions,
  ): Promise<Api.ResponseOf<'getInstanceTimeline'>> {
    return this.#caller.call('getInstanceTimeline', { ...options, id, query });
  }

  /** The values that a variable was given, and by whom. */
  variableHistory(
    id: string,
    query: Api.QueryOf<'getVariableHistory'>,
    options?: CallOptions,
  ): Promise<Api.ResponseOf<'getVariableHistory'>> {
    return this.#caller.call('getVariableHistory', { ...options, id, query });
  }

  /** Why it took its path. */
  choices(
    id: string,
    query?: Api.QueryOf<'getInstanceChoices'>,
    options?: CallOptions,
  ): Promise<Api.ResponseOf<'getInstanceChoices'>> {
    return this.#caller.call('getInstanceChoices', { ...options, id, query });
  }

  /** The workflows that it has called. */
  children(
    id: string,
    query?: Api.QueryOf<'getInstanceChildren'>,
    options?: CallOptions,
  ): Promise<Api.ResponseOf<'getInstanceChildren'>> {
    return this.#caller.call('getInstanceChildren', { ...options, id, query });
  }

  /** The bytes of a file with a line of JSON for each command. */
  exportHistory(id: string, options?: CallOptions): Promise<AsyncIterable<Uint8Array>> {
    return this.#caller.download('exportHistory', { ...options, id });
  }

  /** Ends an instance at once, without compensation. */
  async terminate(workflowId: string, body: Api.BodyOf<'terminateWorkflow'>, options?: MutationOptions): Promise<void> {
    await this.#caller.call('terminateWorkflow', { ...options, id: workflowId, body });
  }

  /** Stops the open work and compensates what was done. The instance then ends `canceled`. */
  async cancel(workflowId: string, body: Api.BodyOf<'cancelWorkflow'>, options?: MutationOptions): Promise<void> {
    await this.#caller.call('cancelWorkflow', { ...options, id: workflowId, body });
  }

  /** Sends a message to this workflow. It is matched by name alone, and kept until it is taken. */
  async signal(
    workflowId: string,
    body: Naming<Api.BodyOf<'signalWorkflow'>, 'name', Names['messageName']>,
    options?: MutationOptions,
  ): Promise<void> {
    await this.#caller.call('signalWorkflow', { ...options, id: workflowId, body });
  }

  /** Evaluates FEEL over the workflow's variables. It changes nothing. */
  query(
    workflowId: string,
    body: Api.BodyOf<'queryWorkflow'>,
    options?: CallOptions,
  ): Promise<Api.ResponseOf<'queryWorkflow'>> {
    return this.#caller.call('queryWorkflow', { ...options, id: workflowId, body });
  }

  /** Sends a message that the workflow validates, and gets its result. A rejection has the status 409. */
  update(
    workflowId: string,
    body: Naming<Api.BodyOf<'updateWorkflow'>, 'name', Names['messageName']>,
    options?: MutationOptions,
  ): Promise<{ result: Api.Json }> {
    return this.#caller.call('updateWorkflow', { ...options, id: workflowId, body });
  }

  /** Goes on from an earlier event, as a new run. `previewAction` says which effects would run again. */
  reset(workflowId: string, body: Api.ResetRequest, options?: MutationOptions): Promise<Api.ActionResult> {
    return this.#caller.call('resetWorkflow', { ...options, id: workflowId, body });
  }

  /** Mends an instance with any of the actions that a bulk operation takes. */
  act(workflowId: string, body: Api.BodyOf<'performAction'>, options?: MutationOptions): Promise<Api.ActionResult> {
    return this.#caller.call('performAction', { ...options, id: workflowId, body });
  }

  /** Whether an action would work, and where it would leave the instance. It changes nothing. */
  previewAction(id: string, body: Api.BodyOf<'previewAction'>, options?: CallOptions): Promise<Api.ActionPreview> {
    return this.#caller.call('previewAction', { ...options, id, body });
  }

  /** Sets variables, and moves, adds or removes tokens: all of it, or none. */
  async modify(workflowId: string, body: Api.ModifyRequest, options?: MutationOptions): Promise<void> {
    await this.#caller.call('modifyWorkflow', { ...options, id: workflowId, body });
  }

  search(body?: Api.WorkflowSearch, options?: CallOptions): Promise<Api.Page<Api.FoundWorkflow>> {
    return this.#caller.call('searchWorkflows', { ...options, body });
  }

  migrate(workflowId: string, body: Api.MigrateRequest, options?: MutationOptions): Promise<Api.Migrated> {
    return this.#caller.call('migrateWorkflow', { ...options, id: workflowId, body });
  }

  planMigration(body: Api.BodyOf<'planMigration'>, options?: CallOptions): Promise<Api.MigrationPlan> {
    return this.#caller.call('planMigration', { ...options, body });
  }

  checkMigration(body: Api.BodyOf<'checkMigration'>, options?: CallOptions): Promise<Api.Page<Api.MigrationCheck>> {
    return this.#caller.call('checkMigration', { ...options, body });
  }

  count(body?: Api.WorkflowSearch, options?: CallOptions): Promise<{ count: number }> {
    return this.#caller.call('countWorkflows', { ...options, body });
  }

  /** The bytes of a CSV file. */
  exportWorkflows(
    query: Api.QueryOf<'exportWorkflows'> = {},
    options?: CallOptions,
  ): Promise<AsyncIterable<Uint8Array>> {
    return this.#caller.download('exportWorkflows', { ...options, query });
  }

  listSearchFields(options?: CallOptions): Promise<Api.Page<Api.SearchField>> {
    return this.#caller.call('listSearchFields', { ...options });
  }

  checkFilter(filter: string, options?: CallOptions): Promise<Api.FilterOutline> {
    return this.#caller.call('checkFilter', { ...options, body: { filter } });
  }

  listViews(options?: CallOptions): Promise<Api.Page<Api.SavedView>> {
    return this.#caller.call('listViews', { ...options });
  }

  saveView(body: Api.BodyOf<'saveView'>, options?: MutationOptions): Promise<Api.SavedView> {
    return this.#caller.call('saveView', { ...options, body });
  }

  async removeView(name: string, options?: MutationOptions): Promise<void> {
    await this.#caller.call('removeView', { ...options, body: { name } });
  }

  /** Publishes a message. It reaches at most one instance of each process. */
  publish(
    body: Naming<Api.PublishRequest, 'name', Names['messageName']>,
    options?: MutationOptions,
  ): Promise<Api.Sent> {
    return this.#caller.call('publishMessage', { ...options, body });
  }

  /** Broadcasts a signal to everything that waits for it now. */
  broadcast(
    body: Naming<Api.BroadcastRequest, 'name', Names['signalName']>,
    options?: MutationOptions,
  ): Promise<Api.Sent> {
    return this.#caller.call('broadcastSignal', { ...options, body });
  }

  /** Starts a worker, with a handler for each type of job. */
  work<Input = Api.Variables>(handlers: JobHandlers<Input, Names['jobType']>, options: WorkerOptions = {}): Worker {
    // What the variables hold is the caller's claim: nothing here can check it.
    return startWorker(this.#caller, handlers as JobHandlers, options);
  }

  /** Runs a handler here on a parked job's input. Nothing changes on the server, but its side effects are real. */
  debug<Input = Api.Variables>(
    target: DebugTarget,
    handlers: JobHandlers<Input, Names['jobType']>,
    options: DebugOptions = {},
  ): Promise<DebugReport> {
    return debugJob(this.#caller, target, handlers as JobHandlers, options);
  }

  /** Leases jobs by hand. `work` does this, and the next four calls, for you. */
  activateJobs(body: Api.ActivateRequest, options?: CallOptions): Promise<{ jobs: Api.LeasedJob[] }> {
    return this.#caller.call('activateJobs', { ...options, body, holdMs: body.wait ? MAX_HOLD_MS : 0 });
  }

  async completeJob(key: string, body: Api.BodyOf<'completeJob'>, options?: CallOptions): Promise<void> {
    await this.#caller.call('completeJob', { ...options, id: key, body });
  }

  /** It resolves even if some are refused: look at each result's `status`. */
  completeJobs(body: Api.BodyOf<'completeJobs'>, options?: CallOptions): Promise<Api.ResponseOf<'completeJobs'>> {
    return this.#caller.call('completeJobs', { ...options, body });
  }

  async failJob(key: string, body: Api.FailRequest, options?: CallOptions): Promise<void> {
    await this.#caller.call('failJob', { ...options, id: key, body });
  }

  async throwFromJob(
    key: string,
    body: Naming<Api.BodyOf<'throwFromJob'>, 'code', Names['errorCode']>,
    options?: CallOptions,
  ): Promise<void> {
    await this.#caller.call('throwFromJob', { ...options, id: key, body });
  }

  heartbeatJob(key: string, body: Api.BodyOf<'heartbeatJob'>, options?: CallOptions): Promise<{ leaseUntil: string }> {
    return this.#caller.call('heartbeatJob', { ...options, id: key, body });
  }

  searchJobs(body?: Api.JobSearch, options?: CallOptions): Promise<Api.Page<Api.OpenJob>> {
    return this.#caller.call('searchJobs', { ...options, body });
  }

  /** Job types, with their backlog and settings. */
  searchJobTypes(body?: Api.BodyOf<'searchJobTypes'>, options?: CallOptions): Promise<Api.Page<Api.JobType>> {
    return this.#caller.call('searchJobTypes', { ...options, body });
  }

  /** Replaces the limits of a job type: one that is left out is lifted. */
  async limitJobType(body: Api.BodyOf<'limitJobType'>, options?: MutationOptions): Promise<void> {
    await this.#caller.call('limitJobType', { ...options, body });
  }

  /** Stops the hand-out of a job type. Jobs that are leased go on. */
  async pauseJobType(body: Api.BodyOf<'pauseJobType'>, options?: MutationOptions): Promise<void> {
    await this.#caller.call('pauseJobType', { ...options, body });
  }

  async resumeJobType(body: Api.BodyOf<'resumeJobType'>, options?: MutationOptions): Promise<void> {
    await this.#caller.call('resumeJobType', { ...options, body });
  }

  searchTaskQueues(body?: Api.BodyOf<'searchTaskQueues'>, options?: CallOptions): Promise<Api.Page<Api.TaskQueue>> {
    return this.#caller.call('searchTaskQueues', { ...options, body });
  }

  /** Replaces the limits of a task queue: one that is left out is lifted. */
  async limitTaskQueue(body: Api.BodyOf<'limitTaskQueue'>, options?: MutationOptions): Promise<void> {
    await this.#caller.call('limitTaskQueue', { ...options, body });
  }

  searchWorkers(body?: Api.BodyOf<'searchWorkers'>, options?: CallOptions): Promise<Api.Page<Api.SeenWorker>> {
    return this.#caller.call('searchWorkers', { ...options, body });
  }

  /** Messages that matched nothing, newest first, with the subscriptions that they nearly match. */
  searchUnmatchedMessages(
    body?: Api.BodyOf<'searchUnmatchedMessages'>,
    options?: CallOptions,
  ): Promise<Api.Page<Api.UnmatchedMessage>> {
    return this.#caller.call('searchUnmatchedMessages', { ...options, body });
  }

  getUnmatchedMessage(id: string, options?: CallOptions): Promise<Api.ResponseOf<'getUnmatchedMessage'>> {
    return this.#caller.call('getUnmatchedMessage', { ...options, id });
  }

  /** Gives it to one of the subscriptions that it nearly matches. */
  async deliverUnmatchedMessage(
    id: string,
    body: Api.BodyOf<'deliverUnmatchedMessage'>,
    options?: MutationOptions,
  ): Promise<void> {
    await this.#caller.call('deliverUnmatchedMessage', { ...options, id, body });
  }

  async dismissUnmatchedMessage(
    id: string,
    body: Api.BodyOf<'dismissUnmatchedMessage'>,
    options?: MutationOptions,
  ): Promise<void> {
    await this.#caller.call('dismissUnmatchedMessage', { ...options, id, body });
  }

  searchTasks(body?: Api.TaskSearch, options?: CallOptions): Promise<Api.Page<Api.Task>> {
    return this.#caller.call('searchTasks', { ...options, body });
  }

  async completeTask(key: string, body?: Api.CompleteTaskRequest, options?: MutationOptions): Promise<void> {
    await this.#caller.call('completeTask', { ...options, id: key, body });
  }

  searchIncidents(body?: Api.IncidentSearch, options?: CallOptions): Promise<Api.Page<Api.Incident>> {
    return this.#caller.call('searchIncidents', { ...options, body });
  }

  /** Open incidents by cause, the largest group first. */
  searchIncidentGroups(
    body?: Api.BodyOf<'searchIncidentGroups'>,
    options?: CallOptions,
  ): Promise<Api.Page<Api.IncidentGroup>> {
    return this.#caller.call('searchIncidentGroups', { ...options, body });
  }

  async resolveIncident(
    key: string,
    body: Naming<Api.ResolveRequest, 'code', Names['errorCode']>,
    options?: MutationOptions,
  ): Promise<void> {
    await this.#caller.call('resolveIncident', { ...options, id: key, body });
  }

  /** How each process is doing. Every figure has the filter that finds its instances. */
  overview(query?: Api.QueryOf<'getOverview'>, options?: CallOptions): Promise<Api.Overview> {
    return this.#caller.call('getOverview', { ...options, query });
  }

  processFigures(
    id: string,
    query?: Api.QueryOf<'getProcessFigures'>,
    options?: CallOptions,
  ): Promise<Api.ProcessFigures> {
    return this.#caller.call('getProcessFigures', { ...options, id, query });
  }

  /** Each with the alerts that are firing. */
  listAlertRules(options?: CallOptions): Promise<Api.Page<Api.AlertRule>> {
    return this.#caller.call('listAlertRules', { ...options });
  }

  /** The answer holds a webhook's secret, this once. If the answer is lost, call `rotateAlertSecret`. */
  createAlertRule(body: Api.NewAlertRule, options?: CallOptions): Promise<Api.ResponseOf<'createAlertRule'>> {
    return this.#caller.call('createAlertRule', { ...options, body });
  }

  async changeAlertRule(id: string, body: Api.BodyOf<'changeAlertRule'>, options?: MutationOptions): Promise<void> {
    await this.#caller.call('changeAlertRule', { ...options, id, body });
  }

  rotateAlertSecret(id: string, body: { reason: string }, options?: CallOptions): Promise<{ secret: string }> {
    return this.#caller.call('rotateAlertSecret', { ...options, id, body });
  }

  async deleteAlertRule(id: string, body: { reason: string }, options?: MutationOptions): Promise<void> {
    await this.#caller.call('deleteAlertRule', { ...options, id, body });
  }

  /** It answers before the test is sent. `searchAlertDeliveries` says what became of it. */
  testAlertRule(id: string, options?: MutationOptions): Promise<{ deliveryIds: string[] }> {
    return this.#caller.call('testAlertRule', { ...options, id });
  }

  searchAlertDeliveries(
    body?: Api.BodyOf<'searchAlertDeliveries'>,
    options?: CallOptions,
  ): Promise<Api.Page<Api.AlertDelivery>> {
    return this.#caller.call('searchAlertDeliveries', { ...options, body });
  }

  searchEffects(body?: Api.BodyOf<'searchEffects'>, options?: CallOptions): Promise<Api.Page<Api.Effect>> {
    return this.#caller.call('searchEffects', { ...options, body });
  }

  searchNotices(body?: Api.BodyOf<'searchNotices'>, options?: CallOptions): Promise<Api.Page<Api.Notice>> {
    return this.#caller.call('searchNotices', { ...options, body });
  }

  /** Evaluates a decision or a decision service. Nothing is stored. */
  evaluate(decisionId: string, body?: Api.EvaluateRequest, options?: CallOptions): Promise<Api.DecisionResult> {
    return this.#caller.call('evaluateDecision', { ...options, id: decisionId, body });
  }

  /** What operators and administrators have done, newest first. */
  searchAudit(body?: Api.BodyOf<'searchAudit'>, options?: CallOptions): Promise<Api.Page<Api.AuditEntry>> {
    return this.#caller.call('searchAudit', { ...options, body });
  }

  /** The bytes of a CSV file. */
  exportAudit(query: Api.AuditSelection = {}, options?: CallOptions): Promise<AsyncIterable<Uint8Array>> {
    return this.#caller.download('exportAudit', { ...options, query });
  }

  /** Says how many instances a bulk operation would act on, and tries it on some. It changes nothing. */
  previewOperation(body: Api.BodyOf<'previewOperation'>, options?: CallOptions): Promise<Api.OperationPreview> {
    return this.#caller.call('previewOperation', { ...options, body });
  }

  /** Freezes the list of instances. It runs once a second person has approved it in their inbox. */
  proposeOperation(body: Api.OperationProposal, options?: MutationOptions): Promise<Api.Operation> {
    return this.#caller.call('proposeOperation', { ...options, body });
  }

  searchOperations(body?: Api.BodyOf<'searchOperations'>, options?: CallOptions): Promise<Api.Page<Api.Operation>> {
    return this.#caller.call('searchOperations', { ...options, body });
  }

  getOperation(id: string, options?: CallOptions): Promise<Api.Operation> {
    return this.#caller.call('getOperation', { ...options, id });
  }

  /** A dry run on some of its instances that are still pending. */
  tryOperation(id: string, options?: CallOptions): Promise<{ trials: Api.OperationTrial[] }> {
    return this.#caller.call('tryOperation', { ...options, id });
  }

  searchOperationItems(
    id: string,
    body?: Api.BodyOf<'searchOperationItems'>,
    options?: CallOptions,
  ): Promise<Api.Page<Api.OperationItem>> {
    return this.#caller.call('searchOperationItems', { ...options, id, body });
  }

  /** The bytes of a CSV file. */
  exportOperationItems(
    id: string,
    query: Api.QueryOf<'exportOperationItems'> = {},
    options?: CallOptions,
  ): Promise<AsyncIterable<Uint8Array>> {
    return this.#caller.download('exportOperationItems', { ...options, id, query });
  }

  withdrawOperation(id: string, body: { reason: string }, options?: MutationOptions): Promise<Api.Operation> {
    return this.#caller.call('withdrawOperation', { ...options, id, body });
  }

  pauseOperation(id: string, body: { reason: string }, options?: MutationOptions): Promise<Api.Operation> {
    return this.#caller.call('pauseOperation', { ...options, id, body });
  }

  resumeOperation(id: string, body: { reason: string }, options?: MutationOptions): Promise<Api.Operation> {
    return this.#caller.call('resumeOperation', { ...options, id, body });
  }

  stopOperation(id: string, body: { reason: string }, options?: MutationOptions): Promise<Api.Operation> {
    return this.#caller.call('stopOperation', { ...options, id, body });
  }

  getOperationSettings(options?: CallOptions): Promise<{ requiresApproval: boolean }> {
    return this.#caller.call('getOperationSettings', { ...options });
  }

  setOperationSettings(
    body: Api.BodyOf<'setOperationSettings'>,
    options?: MutationOptions,
  ): Promise<{ requiresApproval: boolean }> {
    return this.#caller.call('setOperationSettings', { ...options, body });
  }

  createNamespace(
    body: Api.BodyOf<'createNamespace'>,
    options?: MutationOptions,
  ): Promise<Api.ResponseOf<'createNamespace'>> {
    return this.#caller.call('createNamespace', { ...options, body });
  }

  /** The answer holds the key, this once. If the answer is lost the call is not repeated: look in `listApiKeys`. */
  createApiKey(body: Api.BodyOf<'createApiKey'>, options?: CallOptions): Promise<Api.ApiKey & { key: string }> {
    return this.#caller.call('createApiKey', { ...options, body });
  }

  listApiKeys(options?: CallOptions): Promise<Api.Page<Api.ApiKey>> {
    return this.#caller.call('listApiKeys', { ...options });
  }

  async revokeApiKey(id: string, options?: MutationOptions): Promise<void> {
    await this.#caller.call('revokeApiKey', { ...options, id });
  }

  /** The bytes of an export of all namespaces, for `millrace import`. */
  exportDatabase(options?: CallOptions): Promise<AsyncIterable<Uint8Array>> {
    return this.#caller.download('exportDatabase', { ...options, holdMs: EXPORT_HOLD_MS });
  }

  /** Whether the server was restored from a backup, and is still paused. */
  getRestoration(options?: CallOptions): Promise<Api.Restoration> {
    return this.#caller.call('getRestoration', { ...options });
  }

  /** Ends the pause that follows a restore. Effects may repeat. */
  resumeServer(body: { reason: string }, options?: MutationOptions): Promise<Api.Restoration> {
    return this.#caller.call('resumeServer', { ...options, body });
  }

  /** Moves the clock of a server that was started with `--test-clock`. */
  advanceClock(body: Api.BodyOf<'advanceClock'>, options?: MutationOptions): Promise<{ now: string }> {
    return this.#caller.call('advanceClock', { ...options, body });
  }
}
