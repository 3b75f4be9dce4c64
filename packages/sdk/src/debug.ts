import type { Incident, IncidentSearch, Json, OpenJob, Variables } from '@millrace/api';
import { invalidArgument, MillraceError } from './errors.ts';
import type { Caller, CallOptions } from './http/caller.ts';
import { encodeJson } from './http/encode-json.ts';
import { paginate } from './paginate.ts';
import type { JobHandlers } from './worker/job.ts';
import { invalidResult, runHandler, type Outcome } from './worker/outcome.ts';
import { readHandlers } from './worker/worker.ts';

/** A parked job: by its incident, by its own key, or as the only one of a workflow or of one element in it. */
export type DebugTarget = { incidentKey: string } | { jobKey: string } | { workflowId: string; elementId?: string };

export interface DebugOptions extends CallOptions {
  /** Replace the job's variables of the same names, to try out a correction. */
  variables?: Variables;
  /** Run the handler even if the job is parked with `KEY_EXPIRED` or `EFFECT_PARTIAL`, where it may act twice. */
  allowRepeat?: boolean;
}

type Ending<Name, Route> = { outcome: Name } & Extract<Outcome, { route: Route }>['body'];

/** What a worker would have sent. None of it was. */
export type DebugReport = { job: OpenJob; checkpoints: Json[] } & (
  | Ending<'completed', 'completeJob'>
  | Ending<'threw', 'throwFromJob'>
  | Ending<'failed', 'failJob'>
);

type Place = Pick<IncidentSearch, 'workflowId' | 'elementId'>;

const PAGE = 1000;
const MAX_LISTED = 10;

/** The incidents at which the operation key is no protection, and why. */
const HAZARDS = new Map([
  ['KEY_EXPIRED', 'it may have taken effect, and the receiver may have forgotten its operation key'],
  ['EFFECT_PARTIAL', 'it has already taken effect in part'],
]);

const notParked = (detail: string): MillraceError => new MillraceError({ code: 'NO_PARKED_JOB', detail });

function readKey(name: string, key: unknown): string {
  if (typeof key === 'string' && /^\d{1,19}$/.test(key)) return key;
  throw invalidArgument(`The ${name} must be a string of digits, but it is ${JSON.stringify(key)}.`);
}

function incidentsAt(caller: Caller, place: Place, signal: AbortSignal): AsyncIterable<Incident> {
  return paginate((cursor) => caller.call('searchIncidents', { body: { ...place, cursor, limit: PAGE }, signal }));
}

async function find<Item>(items: AsyncIterable<Item>, isWanted: (item: Item) => boolean): Promise<Item | undefined> {
  for await (const item of items) if (isWanted(item)) return item;
  return undefined;
}

async function onlyJobIncident(
  caller: Caller,
  { workflowId, elementId }: Place,
  signal: AbortSignal,
): Promise<Incident> {
  if (typeof workflowId !== 'string') throw invalidArgument('Say which job: give incidentKey, jobKey or workflowId.');
  const choices: string[] = [];
  let found: Incident | undefined;
  for await (const incident of incidentsAt(caller, { workflowId, elementId }, signal)) {
    if (!incident.job) continue;
    found = incident;
    choices.push(`${incident.job.key} at "${incident.elementId}"`);
  }
  if (choices.length > 1) {
    const listed = choices.slice(0, MAX_LISTED).join(', ');
    const detail = `${choices.length} jobs are parked there. Choose a job by its key, such as ${listed}.`;
    throw new MillraceError({ code: 'SEVERAL_PARKED_JOBS', detail });
  }
  if (found) return found;
  const place = elementId === undefined ? '' : ` at "${elementId}"`;
  throw notParked(
    `No job of a workflow "${workflowId}" is parked${place}. Check the id, and the workflow's incidents.`,
  );
}

/** Incidents are few, where open jobs may be millions, so the search for a job's key goes through them. */
async function findIncident(caller: Caller, target: DebugTarget, signal: AbortSignal): Promise<Incident> {
  if ('incidentKey' in target) {
    const key = readKey('incident key', target.incidentKey);
    const [incident] = (await caller.call('searchIncidents', { body: { key }, signal })).items;
    if (incident) return incident;
    throw notParked(`No open incident has the key ${key}. It may have been resolved.`);
  }
  if ('jobKey' in target) {
    const key = readKey('job key', target.jobKey);
    const incident = await find(incidentsAt(caller, {}, signal), ({ job }) => job?.key === key);
    if (incident) return incident;
    throw notParked(`No parked job has the key ${key}. Check the key, and that its incident is still open.`);
  }
  return onlyJobIncident(caller, target, signal);
}

function refuseRepeat({ key, code, job }: Incident): void {
  const hazard = HAZARDS.get(code);
  if (!job || hazard === undefined) return;
  const detail =
    `Job ${job.key} is parked with ${code}: ${hazard}, so running its handler could act twice. ` +
    `Look up the key ${job.operationKey} at the receiver, and resolve incident ${key}. ` +
    'To run it anyway, as against test services, pass --allow-repeat (in the SDK, allowRepeat: true).';
  throw new MillraceError({ code: 'UNSAFE_TO_REPEAT', detail });
}

async function findJob(caller: Caller, incident: Incident, signal: AbortSignal): Promise<OpenJob> {
  const { key, workflowId, job, message } = incident;
  if (!job) throw notParked(`Incident ${key} is not about a job, so no handler can be run for it. It says: ${message}`);
  const body = { workflowId, type: job.type, limit: PAGE };
  const jobs = paginate((cursor) => caller.call('searchJobs', { body: { ...body, cursor }, signal }));
  const parked = await find(jobs, (each) => each.key === job.key);
  if (parked) return parked;
  throw notParked(`Job ${job.key} is no longer open. Its incident may have just been resolved.`);
}

/** As it would arrive, or else the failure that a worker would send in its place. */
function asSent(outcome: Outcome): Outcome {
  try {
    return { ...outcome, body: JSON.parse(encodeJson(outcome.body)) };
  } catch (error) {
    return invalidResult(error instanceof Error ? error.message : String(error));
  }
}

/** Only reads from the server. Whatever the handler itself does is real. */
export async function debugJob(
  caller: Caller,
  target: DebugTarget,
  handlers: JobHandlers,
  { variables, allowRepeat, signal = new AbortController().signal }: DebugOptions,
): Promise<DebugReport> {
  const byType = readHandlers(handlers);
  if (typeof target !== 'object' || target === null) throw invalidArgument('Say which job, as in { workflowId }.');
  const incident = await findIncident(caller, target, signal);
  if (allowRepeat !== true) refuseRepeat(incident);
  const parked = await findJob(caller, incident, signal);
  const handler = byType.get(parked.type);
  if (!handler) {
    const known = [...byType.keys()].map((type) => `"${type}"`).join(', ');
    throw invalidArgument(`Job ${parked.key} needs a handler for "${parked.type}", but there is only ${known}.`);
  }

  const job = { ...parked, variables: { ...parked.variables, ...variables } };
  const { state: _state, worker: _worker, createdAt: _createdAt, ...facts } = structuredClone(job);
  const checkpoints: Json[] = [];
  const saveCheckpoint = async (checkpoint: Json): Promise<void> => {
    checkpoints.push(JSON.parse(encodeJson(checkpoint)));
  };
  const { route, body } = asSent(await runHandler(handler, { checkpoint: null, ...facts, signal, saveCheckpoint }));
  if (route === 'completeJob') return { outcome: 'completed', ...body, job, checkpoints };
  if (route === 'throwFromJob') return { outcome: 'threw', ...body, job, checkpoints };
  return { outcome: 'failed', ...body, job, checkpoints };
}
