import type { ActionPreview, InstanceAction, MutationOptions, Variables } from '@millrace/sdk';
import { Option, type Command } from 'commander';
import { connect } from '../connect.ts';
import { FAILED, Failure, WRONG_USAGE } from '../failure.ts';
import { idempotencyOption, jsonOption, notEmpty, variablesOption, wholeNumber } from '../options.ts';
import { columns, printData, warn, type OutputOptions } from '../output.ts';

export type MendOptions = OutputOptions & MutationOptions & { dryRun?: boolean; reason?: string };
type FieldsOf<Type> = Omit<Extract<InstanceAction, { type: Type }>, 'type'>;

const eventNumber = wholeNumber(1, 2 ** 31 - 1);
const addId = (id: string, before: string[] = []): string[] => [...before, notEmpty(id)];

function describeReset({
  toEvent,
  version,
  effects,
  effectCount,
  warnings,
}: NonNullable<ActionPreview['reset']>): string[] {
  const rows = effects.map(({ elementId, state, operationKey, nextKey }) => [
    elementId,
    state,
    nextKey === operationKey ? 'same' : 'new',
    nextKey,
  ]);
  return [
    `The new run keeps events 1 to ${toEvent}, on version ${version}.`,
    ...(effectCount === 0
      ? ['No job or call runs a second time.']
      : columns([['RUNS AGAIN', 'IN THE OLD RUN', 'KEY', ''], ...rows])),
    ...(effectCount > effects.length ? [`And ${effectCount - effects.length} more.`] : []),
    ...warnings.map(({ message }) => `warning: ${message}`),
  ];
}

function describePreview({ refusal, guards, after, reset }: ActionPreview): string[] {
  if (!after) return [`It would be refused: ${refusal?.detail}`];
  const { status, active, stopped, inDoubt, incidents } = after;
  const listed = (words: string, ids: string[]): string[] => (ids.length > 0 ? [`${words} ${ids.join(', ')}.`] : []);
  return [
    ...(reset ? describeReset(reset) : []),
    ...listed('It would stop', stopped),
    ...listed('It would leave in doubt the effect of', inDoubt),
    ...(status === 'running' && active.length > 0
      ? listed('It would then wait at', active)
      : [`It would then be ${status}.`]),
    ...incidents.map(({ elementId, message }) => `It would be parked at ${elementId}: ${message}`),
    ...guards.map(({ elementId, message }) => `guard (--despite ${elementId}): ${message}`),
  ];
}

/** Answers the reason to act with. A dry run has none: it prints what would happen instead. */
export async function previewOrReason(
  workflowId: string,
  action: InstanceAction,
  options: MendOptions,
): Promise<string | undefined> {
  if (options.dryRun) {
    const preview = await connect().previewAction(workflowId, { action });
    printData(preview, options, describePreview);
    if (!preview.possible) process.exitCode = FAILED;
    return undefined;
  }
  if (options.reason === undefined) throw new Failure('Say why with --reason, or add --dry-run.', WRONG_USAGE);
  return options.reason;
}

async function mend(workflowId: string, action: InstanceAction, options: MendOptions, done: string): Promise<void> {
  const { idempotencyKey } = options;
  const reason = await previewOrReason(workflowId, action, options);
  if (reason === undefined) return;
  // A repeat under an idempotency key would be told of the new run, which it does not reset.
  if (action.type === 'reset' && idempotencyKey === undefined) {
    const { reset: planned } = await connect().previewAction(workflowId, { action });
    warn(...(planned?.warnings ?? []).map(({ message }) => `warning: ${message}`));
  }
  const { executionId } = await connect().act(workflowId, { action, reason }, { idempotencyKey });
  printData({ workflowId, executionId }, options, () =>
    action.type === 'reset' ? `${done} The new run is ${executionId}.` : done,
  );
}

function modify(workflowId: string, options: MendOptions & FieldsOf<'modify'>): Promise<void> {
  const { variables, scope, activate, terminate, within, despite } = options;
  if (!variables && !activate && !terminate)
    throw new Failure('Give --variables, --activate or --terminate.', WRONG_USAGE);
  const action = { type: 'modify', variables, scope, activate, terminate, within, despite } as const;
  return mend(workflowId, action, options, `Modified ${workflowId}.`);
}

const fireTimer = (workflowId: string, elementId: string, options: MendOptions): Promise<void> =>
  mend(workflowId, { type: 'fireTimer', elementId }, options, `Fired ${elementId} of ${workflowId}.`);

function rescheduleTimer(
  workflowId: string,
  elementId: string,
  options: MendOptions & { at?: string; in?: string; laterBy?: string },
): Promise<void> {
  const { at: dueAt, in: dueIn, laterBy: delayBy } = options;
  if ((dueAt ?? dueIn ?? delayBy) === undefined) throw new Failure('Give --at, --in or --later-by.', WRONG_USAGE);
  const action = { type: 'rescheduleTimer', elementId, dueAt, dueIn, delayBy } as const;
  return mend(workflowId, action, options, `Rescheduled ${elementId} of ${workflowId}.`);
}

function reset(
  workflowId: string,
  options: MendOptions & { toEvent?: number; toElement?: string; variables?: Variables },
): Promise<void> {
  const { toEvent, toElement, variables } = options;
  if ((toEvent ?? toElement) === undefined) throw new Failure('Give --to-event or --to-element.', WRONG_USAGE);
  return mend(workflowId, { type: 'reset', toEvent, toElement, variables }, options, `Reset ${workflowId}.`);
}

export const withMendOptions = (command: Command): Command =>
  command
    .option('--dry-run', 'only say what would happen; exits 1 if it would be refused')
    .option('--reason <text>', 'why; it is kept in the history', notEmpty)
    .addOption(idempotencyOption())
    .addOption(jsonOption());

export function addMend(program: Command): void {
  const add = (name: string, description: string): Command =>
    program.command(name).description(description).argument('<workflowId>');
  const addTimer = (name: string, description: string): Command =>
    add(name, description).argument('<element>', 'a timer event, or a task that waits for its next attempt', notEmpty);

  const modifying = add('modify', "set a workflow's variables, and move, add or remove its tokens")
    .addOption(variablesOption('what to set'))
    .option('--scope <element>', 'the active element that gets the variables (default: the process)', notEmpty)
    .option('--terminate <id>', 'an element or flow that loses its tokens; may be repeated', addId)
    .option('--activate <id>', 'an element or flow that gets a token; may be repeated', addId)
    .option('--within <event>', 'only in the iteration that this event entered', eventNumber)
    .option('--despite <element>', 'overrides the guard of an approval, an effect or a join; may be repeated', addId);
  withMendOptions(modifying).action(modify);

  withMendOptions(addTimer('fire-timer', "fire a workflow's timer now")).action(fireTimer);
  const rescheduling = addTimer('reschedule-timer', "give a workflow's timer another due time")
    .addOption(new Option('--at <time>', 'such as 2030-01-31T09:00:00Z').conflicts(['in', 'laterBy']))
    .addOption(new Option('--in <duration>', 'from now, such as 30m').conflicts('laterBy'))
    .option('--later-by <duration>', 'from when it is due');
  withMendOptions(rescheduling).action(rescheduleTimer);

  const resetting = add('reset', 'go on from an earlier event as a new run; --dry-run lists what would run again')
    .addOption(
      new Option('--to-event <number>', 'the last event to keep').argParser(eventNumber).conflicts('toElement'),
    )
    .option('--to-element <id>', 'back to when it last entered this element', notEmpty)
    .addOption(variablesOption('what to set in the new run'));
  withMendOptions(resetting).action(reset);
}
