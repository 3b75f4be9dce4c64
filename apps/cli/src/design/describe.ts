import { designRecordOf, formatDuration, type DesignRecord, type StepRecord } from '@millrace/bpmn';
import { columns, printData, type OutputOptions } from '../output.ts';
import { readProcesses } from './read-processes.ts';

type Phrase = string | false | null | undefined;

const joined = (separator: string, ...phrases: Phrase[]): string => phrases.filter(Boolean).join(separator);

const within = (milliseconds: number | null | undefined, phrase: (time: string) => string): Phrase =>
  milliseconds == null ? undefined : phrase(formatDuration(milliseconds));

const titleOf = ({ id, name }: Pick<StepRecord, 'id' | 'name'>): string =>
  name === null ? id : `${name.replaceAll(/\s+/g, ' ')} (${id})`;

const ROLES = {
  compensable: 'compensable: it can be undone',
  pivot: 'pivot: once it is applied, nothing before it is undone',
  retryable: 'retryable: it is not undone, so it must succeed in the end',
};

const PARENT_CLOSE = {
  terminate: 'terminate: if this step is interrupted, the called workflow ends without compensation',
  cancel: 'cancel: if this step is interrupted, the called workflow is cancelled and compensates',
  detach: 'detach: if this step is interrupted, the called workflow runs on',
};

function describeCall({ processId, binding }: NonNullable<StepRecord['call']>): string {
  if (binding.kind === 'versionTag') return `${processId}, in the version tagged ${binding.tag}`;
  return `${processId}, in ${binding.kind === 'latest' ? 'its latest version' : 'the version deployed with this process'}`;
}

function describeDoubt({ role, statusJobType, keyRetentionMs, retries }: StepRecord): Phrase {
  const unasked = retries?.maxAttempts === 1 ? 'gives up' : 'retries under the same key';
  const course = statusJobType === null ? unasked : `asks the job ${statusJobType}`;
  const retention = within(keyRetentionMs, (time) => `the receiver keeps a key for ${time}`);
  return role && joined('; ', course, retention);
}

function describePauses(retries: NonNullable<StepRecord['retries']>): string {
  const { initialIntervalMs, coefficient, maxIntervalMs, maxAttempts, jitter } = retries;
  if (initialIntervalMs === 0) return 'with no pause';
  const pauses = typeof maxAttempts === 'number' ? maxAttempts - 1 : Infinity;
  const growth = coefficient === 1 ? 1 : coefficient ** (pauses - 1);
  const longestMs = Math.round(Math.min(maxIntervalMs, initialIntervalMs * growth));
  return joined(
    ', ',
    `pausing ${formatDuration(initialIntervalMs)}`,
    longestMs > initialIntervalMs && `then ${coefficient} times as long, up to ${formatDuration(longestMs)}`,
    jitter === 'full' && 'or less at random',
  );
}

function describeRetries({ retries }: StepRecord): Phrase {
  if (!retries) return undefined;
  const { maxAttempts, nonRetryable } = retries;
  if (maxAttempts === 1) return 'none: one attempt';
  const attempts = typeof maxAttempts === 'number' ? `${maxAttempts} attempts` : `as many attempts as ${maxAttempts}`;
  const exceptions = nonRetryable.length > 0 && `never after ${nonRetryable.join(', ')}`;
  return joined('; ', `${attempts}, ${describePauses(retries)}`, exceptions);
}

function describeDeadline({ timeouts, timer }: StepRecord): string {
  const overall = joined(
    '; ',
    within(timeouts.scheduleToCloseMs, (time) => `${time} in all`),
    timer && `the timer ${timer.eventId} (${timer.value})`,
  );
  const partial = joined(
    '; ',
    within(timeouts.scheduleToStartMs, (time) => `${time} to find a worker`),
    within(timeouts.startToCloseMs, (time) => `${time} for each attempt`),
    within(timeouts.heartbeatMs, (time) => `${time} between heartbeats`),
  );
  return joined('; ', overall || (partial ? 'none overall' : 'none'), partial);
}

function describeCompensation({ id, compensation, compensates }: StepRecord): string {
  if (compensates.length > 0) return `undoes ${compensates.join(', ')}`;
  if (!compensation) return 'none';
  const { handlerId, scopeId } = compensation;
  return `undone by ${handlerId}${scopeId === id ? '' : `, with the rest of ${scopeId}`}`;
}

function describeStep(step: StepRecord): string[] {
  const kind = step.kind
    .replaceAll(/[A-Z]/g, (letter) => ` ${letter.toLowerCase()}`)
    .replace('sub p', 'sub-p')
    .replace('ad h', 'ad-h');
  const facts: Record<string, Phrase> = {
    Job: step.jobType,
    Calls: step.call && describeCall(step.call),
    'Parent close': step.call && PARENT_CLOSE[step.call.parentClose],
    Role: step.role ? ROLES[step.role] : step.jobType !== null && 'none declared',
    'In doubt': describeDoubt(step),
    Retries: describeRetries(step),
    Deadline: describeDeadline(step),
    Compensation: describeCompensation(step),
    Owner: joined(
      ', ',
      step.owner,
      within(step.remindEveryMs, (time) => `reminded every ${time}`),
    ),
  };
  const rows = Object.entries(facts).flatMap(([label, value]) => (value ? [[label, value]] : []));
  const heading = `${titleOf(step)}: ${kind}${step.parentId === null ? '' : ` in ${step.parentId}`}`;
  return ['', `  ${heading}`, ...columns(rows).map((row) => `    ${row}`)];
}

function describeProcess(record: DesignRecord & { file: string }, index: number): string[] {
  const heading = `${titleOf(record)}: process in ${record.file}, owned by ${record.owner}`;
  return [...(index > 0 ? [''] : []), heading, ...record.steps.flatMap(describeStep)];
}

export async function describe(paths: string[], options: OutputOptions): Promise<void> {
  const records = (await readProcesses(paths)).map(({ file, process }) => ({ file, ...designRecordOf(process) }));
  printData(records, options, () => records.flatMap(describeProcess));
}
