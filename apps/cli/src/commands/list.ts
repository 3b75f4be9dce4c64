import type { Status } from '@millrace/sdk';
import { Option, type Command } from 'commander';
import { connect } from '../connect.ts';
import { allOf } from '../options.ts';
import { printData } from '../output.ts';
import { printList, withPaging, type PagingOptions } from '../paging.ts';
import { describeStatus } from './describe-workflow.ts';

const STATUSES = allOf<Status>({
  running: true,
  completed: true,
  failed: true,
  canceled: true,
  terminated: true,
  timedOut: true,
  continued: true,
});

interface ListOptions extends PagingOptions {
  type?: string;
  status?: Status;
  filter?: string;
  startedAfter?: string;
  oldest?: boolean;
  count?: boolean;
}

const equals = (field: string, value: string | undefined): string[] =>
  value === undefined ? [] : [`${field} = '${value.replaceAll("'", "''")}'`];

function filterOf({ type, status, filter }: ListOptions): string | undefined {
  const terms = [...equals('workflowType', type), ...equals('status', status)];
  if (filter !== undefined) terms.push(terms.length > 0 ? `(${filter})` : filter);
  return terms.length > 0 ? terms.join(' AND ') : undefined;
}

async function list(options: ListOptions): Promise<void> {
  const millrace = connect();
  const selection = { filter: filterOf(options), startedAfter: options.startedAfter };
  if (options.count) return printData(await millrace.count(selection), options, ({ count }) => String(count));

  const order = options.oldest ? 'oldest' : 'newest';
  await printList((paging) => millrace.search({ ...selection, ...paging, order }), options, {
    none: 'No workflow was found.',
    columns: {
      WORKFLOW: ({ workflowId }) => workflowId,
      PROCESS: ({ workflowType }) => workflowType,
      VERSION: ({ version }) => version,
      STATUS: describeStatus,
      STARTED: ({ startTime }) => startTime,
    },
  });
}

export function addList(program: Command): void {
  const command = program
    .command('list')
    .description('list workflows, newest first')
    .option('--type <process>', 'only those of this process')
    .addOption(new Option('--status <status>', 'only those with this status').choices(STATUSES))
    .option('--filter <filter>', `only those that match, as in "workflowType = 'order' AND status = 'running'"`)
    .option('--started-after <time>', 'only those started after this time, as in 2030-01-31T09:00:00Z')
    .option('--oldest', 'oldest first')
    .option('--count', 'print only how many there are');
  withPaging(command).action(list);
}
