import { describeRetries } from '../time/retries.ts';
import { choice } from './choices.ts';
import {
  attribute,
  COUNT,
  DURATION,
  dynamic,
  folded,
  list,
  note,
  presence,
  TEXT,
  type Control,
  type Field,
  type List,
  type Section,
} from './items.ts';
import { at, extension, kept, members, textOf, type Part, type Place } from './place.ts';

export const JOB_TYPE: Control = { kind: 'text', known: 'jobTypes' };

/** All that only a job makes use of. */
export const JOB_EXTENSIONS = [
  'zeebe:TaskDefinition',
  'zeebe:TaskHeaders',
  'zeebe:JobPriorityDefinition',
  'millrace:Retry',
  'millrace:Timeouts',
];

export const jobTypeField = (definition: Part): Field => dynamic(definition, 'taskDefinition.type', JOB_TYPE);

export const headerList = (headers: Place): List =>
  list(
    'header',
    members(headers, 'values', 'zeebe:Header'),
    (header) => [attribute(at(header), 'header.key', TEXT), attribute(at(header), 'header.value', TEXT)],
    { ordered: false },
  );

export const priorityField = (holder: Place): Field =>
  dynamic(extension(holder, 'zeebe:JobPriorityDefinition'), 'jobPriorityDefinition.priority');

function retrySection(holder: Place, definition: Part): Section {
  const retry = extension(holder, 'millrace:Retry');
  // The number stays where the file has it, and `maxAttempts` outranks `retries`.
  const isOnDefinition = textOf(retry.find(), 'maxAttempts') === '' && textOf(definition.find(), 'retries') !== '';
  const attempts = isOnDefinition
    ? dynamic(definition, 'taskDefinition.retries', COUNT, { fallback: '3' })
    : dynamic(retry, 'retry.maxAttempts', COUNT, { fallback: '3' });
  return folded(
    'retries',
    note(describeRetries(definition.find(), retry.find(), extension(holder, 'millrace:Timeouts').find())),
    attempts,
    attribute(retry, 'retry.initialInterval', DURATION, { fallback: '1s' }),
    attribute(retry, 'retry.coefficient', TEXT, { fallback: '2' }),
    attribute(retry, 'retry.maxInterval', DURATION, { fallback: '1m' }),
    attribute(retry, 'retry.jitter', choice('jitter.full', 'jitter.none')),
    attribute(retry, 'retry.nonRetryable', { kind: 'names' }),
  );
}

function timeoutSection(holder: Place): Section {
  const timeouts = extension(holder, 'millrace:Timeouts');
  const limits = ['scheduleToClose', 'startToClose', 'scheduleToStart', 'heartbeat'] as const;
  return folded('timeouts', ...limits.map((limit) => attribute(timeouts, `timeouts.${limit}`, DURATION)));
}

export function effectSection(task: Place): Section {
  const effect = kept(extension(task, 'millrace:Effect'));
  if (!effect.find()) return folded('effect', presence(effect, 'effect'));
  return folded(
    'effect',
    presence(effect, 'effect'),
    attribute(effect, 'effect.role', choice('role.automatic', 'role.compensable', 'role.pivot', 'role.retryable')),
    dynamic(effect, 'effect.statusJobType', JOB_TYPE),
    attribute(effect, 'effect.keyRetention', DURATION),
  );
}

export const jobSections = (holder: Place, definition: Part): Section[] => [
  retrySection(holder, definition),
  timeoutSection(holder),
  folded('worker', headerList(extension(holder, 'zeebe:TaskHeaders')), priorityField(holder)),
];
