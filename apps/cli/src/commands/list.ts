import type { Millrace, SavedView, Status } from '@millrace/sdk';
import { Option, type Command } from 'commander';
import { connect } from '../connect.ts';
import { printFile } from '../download.ts';
import { allOf } from '../options.ts';
import { printData } from '../output.ts';
import { printList, withPaging, type PagingOptions } from '../paging.ts';
import { describeStatus } from './describe-workflow.ts';
import { findView } from './views.ts';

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
  view?: string;
  oldest?: boolean;
  count?: boolean;
  csv?: boolean;
}

const equals = (field: string, value: string | undefined): string[] =>
  value === undefined ? [] : [`${field} = '${value.replaceAll("'", "''")}'`];

async function filterOf(millrace: Millrace, options: ListOptions, view?: SavedView): Promise<string> {
  const written = [view?.filter, options.filter].filter((text): text is string => Boolean(text?.trim()));
  const terms = [...equals('workflowType', options.type), ...equals('status', options.status)];
  if (written.length + terms.length === 1) return [...written, ...terms].join('');
  // Checked alone, a mistake has the column at which it was typed.
  for (const filter of written) await millrace.checkFilter(filter);
  return [...terms, ...written.map((filter) => `(${filter})`)].join(' AND ');
}

async function list(options: ListOptions): Promise<void> {
  const millrace = connect();
  const view = options.view === undefined ? undefined : await findView(millrace, options.view);
  const selection = { filter: await filterOf(millrace, options, view), startedAfter: options.startedAfter };
  if (options.count) return printData(await millrace.count(selection), options, ({ count }) => String(count));

  const order = options.oldest ? 'oldest' : (view?.order ?? 'newest');
  if (options.csv) return printFile(await millrace.exportWorkflows({ ...selection, order }));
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
    .option('--view <name>', 'only those that this saved view finds')
    .option('--started-after <time>', 'only those started after this time, as in 2030-01-31T09:00:00Z')
    .option('--oldest', 'oldest first')
    .option('--count', 'print only how many there are')
    .addOption(new Option('--csv', 'print all that match, as CSV').conflicts(['json', 'limit', 'cursor', 'count']))
    .addHelpText('after', '\n`millrace fields` lists what a filter can ask about.');
  withPaging(command).action(list);
}
