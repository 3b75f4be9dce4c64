import type { Operation, OperationPreview, OperationTrial } from '@millrace/sdk';
import { columns, counted } from '../output.ts';

const sharesOf = ({ processes }: Pick<Operation, 'processes'>): string[] =>
  processes.map(({ workflowType, version, count }) => `${count} of ${workflowType}, version ${version}`);

export const describeCounts = ({ counts }: Operation): string =>
  (['done', 'skipped', 'refused', 'failed', 'pending'] as const)
    .flatMap((result) => (counts[result] > 0 ? `${counts[result]} ${result}` : []))
    .join(', ');

export function describeOperation(operation: Operation): string[] {
  const { id, status, action, cause, filter, rate, log } = operation;
  return [
    ...columns([
      ['Operation', id],
      ['Status', status === 'proposed' ? 'proposed: a second person must approve it in their inbox' : status],
      ['Action', JSON.stringify(action)],
      ...(cause ? [['Cause', `${cause.elementName}: ${cause.message}`]] : []),
      ['Filter', filter],
      ...sharesOf(operation).map((share, index) => [index === 0 ? 'Instances' : '', share]),
      ['Rate', `at most ${rate} a second`],
      ['Results', describeCounts(operation)],
    ]),
    '',
    ...columns(log.map(({ at, move, by, reason }) => [at, move, by.name, reason ?? ''])),
  ];
}

function noteOn({ refusal, repeatedEffects, inDoubt, parkedAt, warnings }: OperationTrial): string {
  if (refusal) return `would not: ${refusal.detail}`;
  const lists = Object.entries({ 'run again': repeatedEffects, 'left in doubt': inDoubt, 'parked at': parkedAt });
  return [
    'would work',
    ...lists.flatMap(([what, steps]) => (steps.length > 0 ? `${what}: ${steps.join(', ')}` : [])),
    ...warnings.map(({ message }) => message),
  ].join('; ');
}

export const describeTrials = (trials: OperationTrial[]): string[] =>
  trials.length === 0
    ? ['There is no instance to try it on.']
    : [
        `A dry run on ${counted(trials.length, 'instance')}:`,
        ...columns(trials.map((trial) => ['', trial.workflowId, noteOn(trial)])),
      ];

export function describePreview(preview: OperationPreview): string[] {
  const { total, trials, approvers } = preview;
  if (total === 0) return ['No instance matches the filter.'];
  return [
    `It would act on ${counted(total, 'instance')}:`,
    ...sharesOf(preview).map((share) => `  ${share}`),
    ...describeTrials(trials),
    approvers === null ? 'It would run without approval.' : `People who could approve it: ${approvers}.`,
  ];
}
