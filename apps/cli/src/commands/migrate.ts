import type { Migrated, MigrationCheck, MigrationPlan, MutationOptions } from '@millrace/sdk';
import { InvalidArgumentError, Option, type Command } from 'commander';
import { connect } from '../connect.ts';
import { FAILED, Failure, WRONG_USAGE } from '../failure.ts';
import { idempotencyOption, jsonOption, notEmpty, wholeNumber } from '../options.ts';
import { columns, printData, type OutputOptions } from '../output.ts';
import { printList, withPaging, type PagingOptions } from '../paging.ts';

type Mapping = Record<string, string | null>;

interface Destination {
  to: number;
  map?: Mapping;
}

type MigrateOptions = Destination & OutputOptions & MutationOptions & { dryRun?: boolean; reason?: string };

function addEntry(text: string, before: Mapping = {}): Mapping {
  const [, old, other] = /^([^=]+)=([^=]*)$/.exec(text) ?? [];
  if (old === undefined)
    throw new InvalidArgumentError('Give OLD=NEW with two element ids, or OLD= for no counterpart.');
  return { ...before, [old]: other || null };
}

const findingsOf = ({ obstacles, notes }: MigrationCheck): string[] =>
  [...obstacles, ...notes].map(({ message }) => message);

function describe(answer: Migrated): string[] {
  const { workflowId, fromVersion, version, migrated, canMigrate } = answer;
  const verb = migrated ? 'has moved' : canMigrate ? 'can move' : 'cannot move';
  const verdict = `${workflowId} ${verb} from version ${fromVersion} to version ${version}.`;
  return [verdict, ...findingsOf(answer).map((line) => `  ${line}`)];
}

async function migrate(workflowId: string, options: MigrateOptions): Promise<void> {
  const { to: version, map: mapping, dryRun, reason, idempotencyKey } = options;
  if (!dryRun && reason === undefined) throw new Failure('Say why with --reason, or add --dry-run.', WRONG_USAGE);
  const answer = await connect().migrate(workflowId, { version, mapping, dryRun, reason }, { idempotencyKey });
  printData(answer, options, describe);
  if (!answer.canMigrate) process.exitCode = FAILED;
}

function describePlan({ mapping, added }: MigrationPlan): string[] {
  const changed = Object.entries(mapping).filter(([old, other]) => old !== other);
  const rows = [...changed.map(([old, other]) => [old, other ?? '(none)']), ...added.map((id) => ['(new)', id])];
  if (rows.length === 0) return ['Every element and flow keeps its id, and none is new.'];
  return [...columns([['OLD', 'NEW'], ...rows]), 'All else keeps its id.'];
}

async function plan(workflowType: string, options: Destination & OutputOptions & { from: number }): Promise<void> {
  const { from: fromVersion, to: version, map: mapping } = options;
  printData(await connect().planMigration({ workflowType, fromVersion, version, mapping }), options, describePlan);
}

async function check(options: Destination & PagingOptions & { filter: string }): Promise<void> {
  const millrace = connect();
  const { filter, to: version, map: mapping } = options;
  const read = async (paging: {
    limit: number;
    cursor: string | undefined;
  }): ReturnType<typeof millrace.checkMigration> => {
    const page = await millrace.checkMigration({ filter, version, mapping, ...paging });
    if (page.items.some(({ canMigrate }) => !canMigrate)) process.exitCode = FAILED;
    return page;
  };
  await printList(read, options, {
    none: 'No workflow was found.',
    columns: {
      WORKFLOW: ({ workflowId }) => workflowId,
      VERSION: ({ fromVersion }) => fromVersion,
      'CAN MOVE': ({ canMigrate }) => (canMigrate ? 'yes' : 'no'),
    },
    details: findingsOf,
  });
}

const versionNumber = (flag: string, description: string): Option =>
  new Option(`${flag} <version>`, description).argParser(wholeNumber(1, 2 ** 31 - 1)).makeOptionMandatory();

const withDestination = (command: Command): Command =>
  command
    .addOption(versionNumber('--to', 'the version to move to'))
    .option('--map <old=new>', 'changes the proposed mapping; OLD= for no counterpart; may be repeated', addEntry);

export function addMigrate(program: Command): void {
  withDestination(program.command('migrate').description('move a workflow to another version of its process'))
    .argument('<workflowId>')
    .option('--dry-run', 'only say whether it can move; exits 1 if it cannot')
    .option('--reason <text>', 'why; it is kept in the history', notEmpty)
    .addOption(idempotencyOption())
    .addOption(jsonOption())
    .action(migrate);

  const migration = program.command('migration').description('prepare the migration of many workflows');
  const planning = migration.command('plan').description('show the mapping between two versions').argument('<process>');
  withDestination(planning.addOption(versionNumber('--from', 'the version that they run on')))
    .addOption(jsonOption())
    .action(plan);
  const checking = migration
    .command('check')
    .description('say for each workflow whether it can move; exits 1 if one that is listed cannot')
    .requiredOption('--filter <filter>', `as in "workflowType = 'loan' AND version = 1 AND status = 'running'"`)
    .addHelpText(
      'after',
      `\nTo move them: millrace bulk propose --filter … --action '{"type": "migrate", "version": 2}'`,
    );
  withPaging(withDestination(checking)).action(check);
}
