import type { Branch, InstanceChoice, InstanceMoment, InstanceWait, Setter, ValueRead } from '@millrace/api';
import { effectsSection, factLines, section } from './describe-workflow.ts';

export const placeOf = ({ elementId, iteration }: { elementId: string; iteration?: number[] }): string =>
  iteration ? `${elementId} #${iteration.join('.')}` : elementId;

export const describeValue = ({ value, abridged }: Pick<ValueRead, 'value' | 'abridged'>): string =>
  `${JSON.stringify(value)}${abridged ? ' (cut short)' : ''}`;

export function describeSetter({ source, name, elementId, by, reason, event }: Setter): string {
  const place = source !== 'operator' && elementId && `at ${elementId}`;
  const parts = [source, name, place, by && `by ${by}`, reason && JSON.stringify(reason)];
  return `${parts.filter(Boolean).join(' ')}, event ${event}`;
}

function describeRead(read: ValueRead): string {
  const value = read.missing ? 'did not exist' : `was ${describeValue(read)}`;
  return `  ${read.path.join('.')} ${value}${read.setBy ? ` (${describeSetter(read.setBy)})` : ''}`;
}

function describeBranch({ flowId, taken, isDefault, condition, result, reads }: Branch): string[] {
  const test = condition === undefined ? '' : `: ${condition} -> ${result ?? 'no result'}`;
  return [`${taken ? 'taken' : 'not taken'} ${flowId}${isDefault ? ' (default)' : test}`, ...reads.map(describeRead)];
}

export function describeChoice(choice: InstanceChoice): string[] {
  const failure = choice.failure === undefined ? [] : [`parked: ${choice.failure}`];
  if (choice.kind !== 'decision') return [...choice.branches.flatMap(describeBranch), ...failure];
  const decisions = choice.trace.flatMap(({ name, inputs, matchedRules, result, warnings = [] }) => [
    `${name} gave ${JSON.stringify(result)}`,
    ...inputs.map(({ label, value }) => `  input ${label}: ${JSON.stringify(value)}`),
    ...matchedRules.map(({ number }) => `  rule ${number} matched`),
    ...warnings.map((warning) => `  warning: ${warning}`),
  ]);
  return [...decisions, ...choice.reads.map(describeRead), ...failure];
}

function describeWait(wait: InstanceWait): string {
  const { kind: _kind, elementId: _id, iteration: _iteration, ...facts } = wait;
  return Object.entries(facts)
    .map(([name, value]) => `${name}=${JSON.stringify(value)}`)
    .join(' ');
}

const titled = (title: string, listed: number, count: number): string =>
  listed < count ? `${title} (${listed} of ${count}; --element narrows them)` : title;

export function describeMoment(moment: InstanceMoment): string[] {
  const { event, events, at, workflowType, version, status, waits, scopes } = moment;
  const variables = scopes.flatMap((scope) =>
    scope.variables.map((held) => [
      placeOf(scope),
      held.name,
      describeValue(held),
      held.setBy ? describeSetter(held.setBy) : '',
    ]),
  );
  return [
    ...factLines({
      'After event': `${event} of ${events}, at ${at}`,
      Process: `${workflowType}, version ${version}`,
      Status: status,
      'Kept messages': moment.keptMessages.join(', '),
    }),
    ...section(
      titled('Waits', waits.length, moment.waitCount),
      waits.map((wait) => [placeOf(wait), wait.kind, describeWait(wait)]),
    ),
    ...effectsSection(moment.effects),
    ...section(titled('Variables, by scope', scopes.length, moment.scopeCount), variables),
  ];
}
