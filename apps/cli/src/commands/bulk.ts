import { setTimeout as pause } from 'node:timers/promises';
import type { InstanceAction } from '@millrace/api';
import type { MutationOptions, Operation, OperationResult, OperationStatus } from '@millrace/sdk';
import { Option, type Command } from 'commander';
import { connect } from '../connect.ts';
import { printFile } from '../download.ts';
import { FAILED, Failure, WRONG_USAGE } from '../failure.ts';
import {
  allOf,
  idempotencyOption,
  jsonOption,
  notEmpty,
  reasonOption,
  variablesOption,
  wholeNumber,
} from '../options.ts';
import { printData, warn, type OutputOptions } from '../output.ts';
import { printList, withPaging, type PagingOptions } from '../paging.ts';
import { describeCounts, describeOperation, describePreview, describeTrials } from './describe-operation.ts';

const POLL_MS = 500;

const STATUSES = allOf<OperationStatus>({
  proposed: true,
  running: true,
  paused: true,
  completed: true,
  stopped: true,
  rejected: true,
  withdrawn: true,
});
const RESULTS = allOf<OperationResult>({ pending: true, done: true, skipped: true, refused: true, failed: true });

const MOVES = {
  withdraw: 'take back a proposal',
  pause: 'pause an operation',
  resume: 'let a paused operation go on',
  stop: 'end an operation for good; what it has done stays done',
} as const;

const EXAMPLE = `
Example:
  millrace bulk propose --filter "workflowType = 'order' AND parked = true" \\
    --action '{"type": "resolve", "action": "retry"}' --reason "The courier is back"

A second person approves or rejects it in their inbox. A key cannot do that.`;

type Change = OutputOptions & MutationOptions & { reason: string };
type Plan = { filter: string; action: InstanceAction };
type Waiting = OutputOptions & { wait?: boolean };

async function untilEnded(first: Operation): Promise<Operation> {
  const millrace = connect({ patient: true });
  let [operation, said] = [first, ''];
  while (operation.endedAt === null) {
    const line = `Operation ${operation.id} is ${operation.status}: ${describeCounts(operation)}`;
    if (line !== said) warn((said = line));
    await pause(POLL_MS);
    operation = await millrace.getOperation(operation.id);
  }
  if (operation.counts.done < operation.total) process.exitCode = FAILED;
  return operation;
}

async function show(operation: Operation, options: Waiting): Promise<void> {
  printData(options.wait ? await untilEnded(operation) : operation, options, describeOperation);
}

async function propose(options: Plan & Change & Waiting & { rate?: number; atMost?: number }): Promise<void> {
  const { filter, action, reason, rate, atMost, idempotencyKey } = options;
  await show(await connect().proposeOperation({ filter, action, reason, rate, atMost }, { idempotencyKey }), options);
}

function list(options: PagingOptions & { status?: OperationStatus }): Promise<void> {
  const millrace = connect();
  return printList((paging) => millrace.searchOperations({ status: options.status, ...paging }), options, {
    none: 'No bulk operation was found.',
    columns: {
      ID: ({ id }) => id,
      STATUS: ({ status }) => status,
      ACTION: ({ action }) => action.type,
      INSTANCES: describeCounts,
      PROPOSED: ({ proposedAt }) => proposedAt,
      BY: ({ proposedBy }) => proposedBy.name,
      REASON: ({ reason }) => reason,
    },
  });
}

async function results(id: string, options: PagingOptions & { result?: OperationResult; csv?: true }): Promise<void> {
  const millrace = connect();
  const { result } = options;
  if (options.csv) return printFile(await millrace.exportOperationItems(id, { result }));
  return printList((paging) => millrace.searchOperationItems(id, { result, ...paging }), options, {
    none: 'No instance of the operation has that result.',
    columns: {
      WORKFLOW: ({ workflowId }) => workflowId,
      INSTANCE: ({ executionId }) => executionId,
      RESULT: (item) => item.result,
      NOTE: ({ refusal, newExecutionId }) => refusal?.detail ?? (newExecutionId ? `Now ${newExecutionId}` : ''),
    },
  });
}

async function approval(state: 'on' | 'off' | undefined, options: Partial<Change>): Promise<void> {
  const { reason, idempotencyKey } = options;
  if (state && !reason) throw new Failure('Say why, with --reason: it is kept in the audit log.', WRONG_USAGE);
  const settings = await (state && reason
    ? connect().setOperationSettings({ requiresApproval: state === 'on', reason }, { idempotencyKey })
    : connect().getOperationSettings());
  printData(settings, options, ({ requiresApproval }) =>
    requiresApproval ? 'Bulk operations need a second person.' : 'Bulk operations run without approval.',
  );
}

const waitOption = (): Option =>
  new Option('--wait', 'follow it to its end, and exit 1 unless it was done to every instance');

export function addBulk(program: Command): void {
  const bulk = program
    .command('bulk')
    .description('mend or migrate every instance that matches a filter')
    .addHelpText('after', EXAMPLE);
  const planned = (name: string, description: string): Command =>
    bulk
      .command(name)
      .description(description)
      .requiredOption('--filter <filter>', 'which instances, as for `millrace list`', notEmpty)
      .addOption(variablesOption('what to do to each', '--action').makeOptionMandatory())
      .addOption(jsonOption())
      .addHelpText('after', EXAMPLE);
  const about = (name: string, description: string): Command =>
    bulk.command(name).description(description).argument('<id>', "the operation's id", notEmpty);

  planned('preview', 'count the instances, and try the action on some; it changes nothing').action(
    async ({ filter, action, ...options }: Plan & OutputOptions) =>
      printData(await connect().previewOperation({ filter, action }), options, describePreview),
  );
  planned('propose', 'freeze the list of instances, and ask a second person to approve')
    .addOption(reasonOption())
    .option('--rate <count>', 'the most instances a second (default: 100)', wholeNumber(1, 10_000))
    .option('--at-most <count>', 'refuse if more instances match', wholeNumber(1, 2 ** 31 - 1))
    .addOption(waitOption())
    .addOption(idempotencyOption())
    .action(propose);
  withPaging(bulk.command('list').description('list bulk operations, newest first'))
    .addOption(new Option('--status <status>', 'only those with this status').choices(STATUSES))
    .action(list);
  about('show', 'show an operation and its progress')
    .addOption(waitOption())
    .addOption(jsonOption())
    .action(async (id: string, options: Waiting) => show(await connect().getOperation(id), options));
  about('try', 'try the action on some of the instances that are pending; it changes nothing')
    .addOption(jsonOption())
    .action(async (id: string, options: OutputOptions) =>
      printData(await connect().tryOperation(id), options, ({ trials }) => describeTrials(trials)),
    );
  withPaging(about('results', "list an operation's instances, each with its result"))
    .addOption(new Option('--result <result>', 'only those with this result').choices(RESULTS))
    .addOption(new Option('--csv', 'print all of them, as CSV').conflicts(['json', 'limit', 'cursor']))
    .action(results);
  for (const move of Object.keys(MOVES) as (keyof typeof MOVES)[]) {
    about(move, MOVES[move])
      .addOption(reasonOption())
      .addOption(idempotencyOption())
      .addOption(jsonOption())
      .action(async (id: string, { reason, idempotencyKey, ...options }: Change) =>
        show(await connect()[`${move}Operation`](id, { reason }, { idempotencyKey }), options),
      );
  }
  bulk
    .command('approval')
    .description("say whether operations need a second person's approval, or turn that on or off")
    .addArgument(bulk.createArgument('[state]', 'only an administrator may set it').choices(['on', 'off']))
    .option('--reason <text>', 'why; it is kept in the audit log', notEmpty)
    .addOption(idempotencyOption())
    .addOption(jsonOption())
    .action(approval);
}
