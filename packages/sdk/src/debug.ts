import type { Incident, Json, OpenJob, Variables } from '@millrace/api';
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
}

type Ending<Name, Route> = { outcome: Name } & Extract<Outcome, { route: Route }>['body'];

/** What a worker would have sent. None of it was. */
export type DebugReport = { job: OpenJob; checkpoints: Json[] } & (
  | Ending<'completed', 'completeJob'>
  | Ending<'threw', 'throwFromJob'>
  | Ending<'failed', 'failJob'>
);

const PAGE = 1000;
const MAX_LISTED = 10;
/** The keys of an instance, its jobs and its incidents differ only in this many last bits. */
const SERIAL_BITS = 17n;

const notParked = (detail: string): MillraceError => new MillraceError({ code: 'NO_PARKED_JOB', detail });

function readKey(name: string, key: unknown): string {
  if (typeof key === 'string' && /^\d{1,19}$/.test(key)) return key;
  throw invalidArgument(`The ${name} must be a string of digits, but it is ${JSON.stringify(key)}.`);
}

async function findIncident(
  caller: Caller,
  isWanted: (incident: Incident) => boolean,
  signal?: AbortSignal,
): Promise<Incident | undefined> {
  const incidents = paginate((cursor) => caller.call('searchIncidents', { body: { cursor, limit: PAGE }, signal }));
  for await (const incident of incidents) if (isWanted(incident)) return incident;
  return undefined;
}

async function heldJobs(
  caller: Caller,
  { workflowId, elementId }: { workflowId: string; elementId?: string },
  signal?: AbortSignal,
): Promise<OpenJob[]> {
  const body = { workflowId, elementId, limit: PAGE };
  const held: OpenJob[] = [];
  for await (const job of paginate((cursor) => caller.call('searchJobs', { body: { ...body, cursor }, signal }))) {
    if (job.state === 'held') held.push(job);
  }
  return held;
}

function chooseOne(cause: string, jobs: OpenJob[]): MillraceError {
  const listed = jobs.slice(0, MAX_LISTED).map(({ key, elementId }) => `${key} at "${elementId}"`);
  const detail = `${cause} Choose a job by its key, such as ${listed.join(', ')}.`;
  return new MillraceError({ code: 'SEVERAL_PARKED_JOBS', detail });
}

function onlyOne(jobs: OpenJob[], ifNone: string): OpenJob {
  const [job, another] = jobs;
  if (!job) throw notParked(ifNone);
  if (another) throw chooseOne(`${jobs.length} jobs are parked there.`, jobs);
  return job;
}

async function jobOfIncident(caller: Caller, key: string, signal?: AbortSignal): Promise<OpenJob> {
  const incident = await findIncident(caller, (each) => each.key === key, signal);
  if (!incident) throw notParked(`No open incident has the key ${key}. It may have been resolved.`);
  const { workflowId, elementId, message } = incident;
  const ifNone = `Incident ${key} is not about a job, so no handler can be run for it. It says: ${message}`;
  const job = onlyOne(await heldJobs(caller, incident, signal), ifNone);
  // Of several iterations, one may have a failed job and another a failed mapping.
  const { items } = await caller.call('searchIncidents', { body: { workflowId, elementId, limit: 2 }, signal });
  if (items.length > 1) throw chooseOne(`"${elementId}" has several incidents.`, [job]);
  return job;
}

async function findJob(caller: Caller, target: DebugTarget, signal?: AbortSignal): Promise<OpenJob> {
  if ('incidentKey' in target) return jobOfIncident(caller, readKey('incident key', target.incidentKey), signal);
  if ('jobKey' in target) {
    const key = readKey('job key', target.jobKey);
    // Incidents are few and small, where open jobs may be millions, each with its variables.
    const instance = BigInt(key) >> SERIAL_BITS;
    const incident = await findIncident(caller, (each) => BigInt(each.key) >> SERIAL_BITS === instance, signal);
    const held = incident ? await heldJobs(caller, { workflowId: incident.workflowId }, signal) : [];
    const wanted = held.filter((job) => job.key === key);
    return onlyOne(wanted, `No parked job has the key ${key}. Check the key, and that its incident is still open.`);
  }
  const { workflowId, elementId } = target;
  if (typeof workflowId !== 'string') throw invalidArgument('Say which job: give incidentKey, jobKey or workflowId.');
  const place = elementId === undefined ? '' : ` at "${elementId}"`;
  const ifNone = `No job of a workflow "${workflowId}" is parked${place}. Check the id, and the workflow's incidents.`;
  return onlyOne(await heldJobs(caller, target, signal), ifNone);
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
  { variables, signal = new AbortController().signal }: DebugOptions,
): Promise<DebugReport> {
  const byType = readHandlers(handlers);
  if (typeof target !== 'object' || target === null) throw invalidArgument('Say which job, as in { workflowId }.');
  const parked = await findJob(caller, target, signal);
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
