import { effectRoleOf, type FlowNode, isActivity, type ParentClose } from '../model/nodes.ts';
import type { Process } from '../model/process.ts';
import type { Binding, Dynamic, EffectRole, JobDefinition, RetryPolicy, Timeouts } from '../model/values.ts';
import { jobOf } from './jobs.ts';
import { type Surroundings, surroundingsIn } from './surroundings.ts';

/** What a diagram has settled about one step. An expression is given as its text, with the leading `=`. */
export interface StepRecord {
  id: string;
  name: string | null;
  /** The XML element's name, such as `serviceTask`; or `eventSubProcess`. */
  kind: string;
  line: number | null;
  /** The sub-process that holds it. */
  parentId: string | null;
  jobType: string | null;
  /** If it is a call activity, what it calls. */
  call: { processId: string; binding: Binding; parentClose: ParentClose } | null;
  /** Null without `millrace:effect`. */
  role: EffectRole | null;
  statusJobType: string | null;
  keyRetentionMs: number | null;
  retries: (Omit<RetryPolicy, 'maxAttempts'> & { maxAttempts: number | string }) | null;
  timeouts: Timeouts;
  /**
   * The shortest interrupting timer on or around it, or that races it at an event-based gateway. Timers around a
   * compensation handler do not bind it.
   */
  timer: { eventId: string; value: string } | null;
  /** `scopeId` is the step itself, or the sub-process around it that the handler undoes. */
  compensation: { handlerId: string; scopeId: string } | null;
  /** If it is a handler, the activities that it undoes. */
  compensates: string[];
  owner: string;
  remindEveryMs: number | null;
}

export interface DesignRecord {
  id: string;
  name: string | null;
  owner: string;
  /** Activities, thrown messages and waits for an event, in the order of the file. */
  steps: StepRecord[];
}

const DEFAULT_OWNER = 'operators';

const written = (value: Dynamic): string => (typeof value === 'string' ? value : `=${value.source.trim()}`);

const isStep = (node: FlowNode): boolean =>
  isActivity(node) || jobOf(node) !== undefined || (node.kind === 'catchEvent' && node.triggers.length > 0);

function retriesOf({ retry }: JobDefinition): StepRecord['retries'] {
  const { maxAttempts } = retry;
  return { ...retry, maxAttempts: typeof maxAttempts === 'number' ? maxAttempts : written(maxAttempts) };
}

function stepRecordOf(node: FlowNode, around: Surroundings, process: Process): StepRecord {
  const job = jobOf(node);
  const { timer, undoing } = around;
  return {
    id: node.id,
    name: node.name ?? null,
    kind: node.kind === 'subProcess' && node.variant === 'event' ? 'eventSubProcess' : node.tag,
    line: node.line ?? null,
    parentId: node.parentId === process.id ? null : (node.parentId ?? null),
    jobType: job ? written(job.type) : null,
    call:
      node.kind === 'callActivity'
        ? { processId: written(node.processId), binding: node.binding, parentClose: node.parentClose }
        : null,
    role: effectRoleOf(node) ?? null,
    statusJobType: job?.effect?.statusJobType === undefined ? null : written(job.effect.statusJobType),
    keyRetentionMs: job?.effect?.keyRetentionMs ?? null,
    retries: job ? retriesOf(job) : null,
    timeouts: job?.timeouts ?? {},
    timer: timer ? { eventId: timer.event.id, value: written(timer.value) } : null,
    compensation: undoing ? { handlerId: undoing.handlerId, scopeId: undoing.scope.id } : null,
    compensates: [],
    owner: around.owner ?? DEFAULT_OWNER,
    remindEveryMs: around.remindEveryMs ?? null,
  };
}

/** Each step's role, retries, deadline, compensation and owner, with defaults and inherited values filled in. */
export function designRecordOf(process: Process): DesignRecord {
  const steps = new Map<string, StepRecord>();
  for (const [node, around] of surroundingsIn(process.root)) {
    if (isStep(node)) steps.set(node.id, stepRecordOf(node, around, process));
  }
  for (const { id, compensation } of steps.values()) {
    if (compensation?.scopeId === id) steps.get(compensation.handlerId)?.compensates.push(id);
  }
  const owner = process.root.owner ?? DEFAULT_OWNER;
  return { id: process.id, name: process.name ?? null, owner, steps: [...steps.values()] };
}
