import type { JobType, MutationOptions, QueueFigures } from '@millrace/sdk';
import { InvalidArgumentError, Option, type Command } from 'commander';
import { connect } from '../connect.ts';
import { Failure, ifReadable, WRONG_USAGE } from '../failure.ts';
import { durationMs, idempotencyOption, jsonOption, notEmpty, wholeNumber } from '../options.ts';
import { printData, type OutputOptions } from '../output.ts';
import { printList, withPaging, type PagingOptions, type Table } from '../paging.ts';
import { warnIfUnknown } from './unknown-job-type.ts';

type Rate = NonNullable<QueueFigures['rate']>;

interface Selection {
  type?: string;
  taskQueue?: string;
}

interface LimitOptions extends Selection, OutputOptions, MutationOptions {
  concurrency?: number;
  rate?: Rate;
  none?: true;
  reason?: string;
}

const amount = wholeNumber(1, 1_000_000_000);

function parseRate(text: string): Rate {
  const [, count, per] = /^(\d+)\/(.+)$/.exec(text) ?? [];
  if (!count || !per) throw new InvalidArgumentError('Give a count and a duration, such as 10/s or 500/15m.');
  return { count: amount(count), per: /^(?:ms|[smhd])$/.test(per) ? `1${per}` : per };
}

function describeLimits({ concurrency, rate }: Partial<QueueFigures>): string {
  return [concurrency && `${concurrency} at once`, rate && `${rate.count} per ${rate.per}`].filter(Boolean).join(', ');
}

const FIGURES: Table<QueueFigures>['columns'] = {
  AVAILABLE: ({ available }) => available,
  LEASED: ({ leased }) => leased,
  DELAYED: ({ delayed }) => delayed,
  WORKERS: ({ workers }) => workers,
  OLDEST: ({ oldestAvailableAt }) => oldestAvailableAt ?? '',
  LIMITS: describeLimits,
};

async function jobTypes(options: PagingOptions): Promise<void> {
  const millrace = connect();
  await printList<JobType>((paging) => millrace.searchJobTypes(paging), options, {
    none: 'No job type has jobs, workers or settings.',
    columns: {
      TYPE: ({ type }) => type,
      ...FIGURES,
      PAUSED: ({ paused }) => (paused ? `by ${paused.by}: ${paused.reason}` : ''),
    },
  });
}

async function taskQueues(options: PagingOptions): Promise<void> {
  const millrace = connect();
  await printList((paging) => millrace.searchTaskQueues(paging), options, {
    none: 'No task queue has jobs, workers or settings.',
    columns: { QUEUE: ({ taskQueue }) => taskQueue, ...FIGURES },
  });
}

async function workers(options: PagingOptions & Selection): Promise<void> {
  const millrace = connect();
  const selection = { type: options.type, taskQueue: options.taskQueue };
  await printList((paging) => millrace.searchWorkers({ ...selection, ...paging }), options, {
    none: 'No worker was found.',
    columns: {
      WORKER: ({ name }) => name,
      BUILD: ({ buildId }) => buildId ?? '',
      QUEUE: ({ taskQueue }) => taskQueue,
      STATE: ({ polling }) => (polling ? 'polling' : 'silent'),
      'LAST POLL': ({ lastPollAt }) => lastPollAt,
      TYPES: ({ types }) => types.join(', '),
    },
  });
}

const checkType = (type: string): Promise<void> => ifReadable('the job type', warnIfUnknown(connect(), type));

async function limit(options: LimitOptions): Promise<void> {
  const { type, taskQueue, concurrency, rate, none, reason, idempotencyKey } = options;
  if (!concurrency && !rate && !none) throw new Failure('Give --concurrency, --rate or both; or --none.', WRONG_USAGE);
  if (rate) await durationMs('--rate', rate.per);
  const limits = { concurrency, rate, reason };
  if (type !== undefined) await connect().limitJobType({ type, ...limits }, { idempotencyKey });
  else if (taskQueue !== undefined) await connect().limitTaskQueue({ taskQueue, ...limits }, { idempotencyKey });
  else throw new Failure('Say what to limit, with --type or --task-queue.', WRONG_USAGE);
  const subject = type === undefined ? `The task queue ${taskQueue}` : `The job type ${type}`;
  printData({ type, taskQueue, concurrency: concurrency ?? null, rate: rate ?? null }, options, (set) =>
    none ? `${subject} has no limits.` : `${subject} is limited to ${describeLimits(set)}.`,
  );
  if (type !== undefined) await checkType(type);
}

function addSwitch(program: Command, name: 'pause' | 'resume', description: string, done: string): void {
  program
    .command(name)
    .description(description)
    .argument('<type>', 'the job type', notEmpty)
    .requiredOption('--reason <text>', 'why; it is shown with the job type', notEmpty)
    .addOption(idempotencyOption())
    .addOption(jsonOption())
    .action(async (type: string, options: OutputOptions & MutationOptions & { reason: string }) => {
      const { reason, idempotencyKey } = options;
      await connect()[`${name}JobType`]({ type, reason }, { idempotencyKey });
      printData({ type }, options, () => `${done} the job type ${type}.`);
      await checkType(type);
    });
}

export function addQueues(program: Command): void {
  const list = (name: string, description: string): Command =>
    withPaging(program.command(name).description(description));
  list('job-types', 'list job types, with their backlog and settings').action(jobTypes);
  list('task-queues', 'list task queues, with their backlog and settings').action(taskQueues);
  list('workers', 'list the workers that have polled lately')
    .option('--type <type>', 'only those that poll for this job type', notEmpty)
    .option('--task-queue <name>', 'only those that poll this task queue', notEmpty)
    .action(workers);

  program
    .command('limit')
    .description('replace the limits of a job type or a task queue')
    .addOption(new Option('--type <type>', 'the job type').argParser(notEmpty).conflicts('taskQueue'))
    .option('--task-queue <name>', 'the task queue', notEmpty)
    .option('--concurrency <count>', 'the most jobs leased at once (default: no limit)', amount)
    .option('--rate <count/duration>', 'the most hand-outs, such as 10/s or 500/15m (default: no limit)', parseRate)
    .addOption(new Option('--none', 'lift both limits').conflicts(['concurrency', 'rate']))
    .option('--reason <text>', 'why; it is kept with the limits', notEmpty)
    .addOption(idempotencyOption())
    .addOption(jsonOption())
    .action(limit);

  addSwitch(program, 'pause', 'stop handing out jobs of a type', 'Paused');
  addSwitch(program, 'resume', 'hand out jobs of a paused type again', 'Resumed');
}
