import { MillraceError, type MutationOptions, type StartRequest, type Workflow } from '@millrace/sdk';
import { Option, type Command } from 'commander';
import { connect } from '../connect.ts';
import { FAILED, Failure, ifReadable, WRONG_USAGE } from '../failure.ts';
import { durationMs, idempotencyOption, jsonOption, variablesOption, versionOption, wholeNumber } from '../options.ts';
import { printData, type OutputOptions } from '../output.ts';
import { describeWorkflow } from './describe-workflow.ts';
import { readStops } from './who-stopped.ts';

const HIGHEST_PRIORITY = 999_999_999;
const LONGEST_WAIT_MS = 24 * 24 * 60 * 60 * 1000;

interface WaitOptions extends OutputOptions {
  wait?: string;
}

interface StartOptions
  extends WaitOptions, MutationOptions, Omit<StartRequest, 'workflowType' | 'workflowId' | 'timeouts'> {
  id?: string;
  executionTimeout?: string;
  runTimeout?: string;
}

async function readWait({ wait }: WaitOptions): Promise<number | undefined> {
  if (wait === undefined) return undefined;
  const waitMs = await durationMs('--wait', wait);
  if (waitMs > LONGEST_WAIT_MS) throw new Failure('--wait can be at most 24d.', WRONG_USAGE);
  return waitMs;
}

async function readTimeouts({
  executionTimeout: execution,
  runTimeout: run,
}: StartOptions): Promise<StartRequest['timeouts']> {
  if (execution !== undefined) await durationMs('--execution-timeout', execution);
  if (run !== undefined) await durationMs('--run-timeout', run);
  return (execution ?? run) === undefined ? undefined : { execution, run };
}

async function printWorkflow(workflow: Workflow, options: OutputOptions): Promise<void> {
  const stops = options.json ? undefined : await ifReadable('who stopped it', readStops(connect(), workflow));
  printData(workflow, options, () => describeWorkflow(workflow, stops));
}

async function printResult(workflowId: string, timeoutMs: number, options: OutputOptions): Promise<void> {
  const workflow = await connect({ patient: true })
    .result(workflowId, { timeoutMs })
    .catch((error: unknown): Promise<Workflow> => {
      if (error instanceof MillraceError && error.code === 'STILL_RUNNING') return connect().get(workflowId);
      throw error;
    });
  await printWorkflow(workflow, options);
  if (workflow.status !== 'completed') process.exitCode = FAILED;
}

async function start(workflowType: string, options: StartOptions): Promise<void> {
  const { id: workflowId, input, version, taskQueue, idPolicy, priority, idempotencyKey } = options;
  const waitMs = await readWait(options);
  const timeouts = await readTimeouts(options);
  const request = { workflowType, workflowId, input, version, taskQueue, idPolicy, priority, timeouts };
  const started = await connect().start(request, { idempotencyKey });
  if (waitMs !== undefined) return printResult(started.workflowId, waitMs, options);
  printData(started, options, () => `Started ${started.workflowId} (instance ${started.executionId}).`);
}

async function show(workflowId: string, options: WaitOptions): Promise<void> {
  const waitMs = await readWait(options);
  if (waitMs !== undefined) return printResult(workflowId, waitMs, options);
  await printWorkflow(await connect().get(workflowId), options);
}

const waitOption = (): Option =>
  new Option(
    '--wait <duration>',
    'wait this long (30s, 5m) for its end, then show it; exits 1 unless it has completed',
  );

export function addWorkflows(program: Command): void {
  const policies = ['rejectDuplicate', 'allowAfterClose', 'terminateRunning'];
  program
    .command('start')
    .description('start an instance of a process')
    .argument('<process>', "the process's id")
    .option('--id <workflowId>', 'your own name for it, such as an order number (default: a random one)')
    .addOption(variablesOption('its first variables', '--input'))
    .addOption(versionOption('the one that takes new starts'))
    .option('--task-queue <name>', 'the queue of its jobs (default: "default")')
    .addOption(new Option('--id-policy <policy>', 'if the id is taken (default: rejectDuplicate)').choices(policies))
    .option('--execution-timeout <duration>', 'cancel it after this long, over all its runs (default: never)')
    .option('--run-timeout <duration>', 'cancel it if one run takes this long (default: never)')
    .option('--priority <number>', 'of its jobs; higher goes first', wholeNumber(-HIGHEST_PRIORITY, HIGHEST_PRIORITY))
    .addOption(waitOption())
    .addOption(idempotencyOption())
    .addOption(jsonOption())
    .action(start);

  program
    .command('show')
    .description('show where a workflow is, with its incidents, effects and variables')
    .argument('<workflowId>')
    .addOption(waitOption())
    .addOption(jsonOption())
    .action(show);
}
