import type { Difference, Repair, Verification } from '@millrace/server';
import { Option, type Command } from 'commander';
import { FAILED } from '../failure.ts';
import { jsonOption, notEmpty, wholeNumber } from '../options.ts';
import { counted, printData, warn, type OutputOptions } from '../output.ts';
import { serve } from '../serve/serve.ts';
import { databaseOf, withServerCode } from '../serve/server-code.ts';

const DATABASE_HELP = `
With DATABASE_URL set, it uses that PostgreSQL instead of the embedded one in --data.
DATABASE_URL may list several hosts. Behind PgBouncer, set DATABASE_DIRECT_URL too.`;

const KEY_HELP = `If MILLRACE_API_KEY is set, it is an administrator's key for all namespaces.
Otherwise the first start makes such a key and shows it once.
Until an administrator has chosen a password, and always with --demo, it prints a one-time sign-in link.`;

const ADMIN_LINK_HELP = `It needs no API key. The account is made if it is missing, enabled, and given the role admin.
With PostgreSQL the server may keep running. An embedded database needs the server stopped meanwhile.`;

const VERIFY_HELP = `With PostgreSQL, servers may keep running, also during a repair. An embedded database needs its server stopped.
It exits 1 if any difference is left.`;

const AFTER_REPAIR = 'Run it again if an instance was busy. A damaged history can only be restored from a backup.';

interface AdminLinkOptions extends OutputOptions {
  data: string;
  namespace?: string;
  url?: string;
}

async function adminLink(username: string, options: AdminLinkOptions): Promise<void> {
  const { env } = process;
  const namespace = options.namespace ?? (env.MILLRACE_NAMESPACE || 'default');
  const url =
    options.url ?? (env.MILLRACE_PUBLIC_URL || env.MILLRACE_URL?.split(',')[0]?.trim() || 'http://127.0.0.1:8080');
  const link = await withServerCode(({ makeAdminLink }) =>
    makeAdminLink({ ...databaseOf(options), namespace, username, url }),
  );
  printData(link, options, () => link.url);
  if (options.json) return;
  warn(`This signs in "${link.username}", an administrator of "${namespace}", once, until ${link.expiresAt}.`);
}

interface VerifyOptions extends OutputOptions {
  data: string;
  repair?: boolean;
}

function describeDifference({ namespace, workflowId, executionId, what }: Difference): string {
  if (executionId === '') return `${namespace}: ${what}`;
  return `${workflowId === '' ? `instance ${executionId}` : `${namespace}/${workflowId} (instance ${executionId})`}: ${what}`;
}

async function verify(options: VerifyOptions): Promise<void> {
  const report: Verification & Partial<Repair> = await withServerCode((code) =>
    (options.repair ? code.repairDatabase : code.verifyDatabase)(databaseOf(options)),
  );
  const { instances, differences, repaired } = report;
  const found = repaired
    ? `${counted(repaired.length, 'difference')} repaired, ${differences.length} left`
    : counted(differences.length, 'difference');
  printData(report, options, () => [
    ...(repaired ?? []).map((difference) => `repaired: ${describeDifference(difference)}`),
    ...differences.map(describeDifference),
    `${counted(instances, 'instance')} checked, ${found}`,
  ]);
  if (differences.length === 0) return;
  process.exitCode = FAILED;
  if (!options.json)
    warn(repaired ? AFTER_REPAIR : 'Keep this output. Then `millrace verify --repair` rebuilds what differs.');
}

export const dataOption = (): Option =>
  new Option('--data <dir>', "the embedded database's folder").argParser(notEmpty).default('.millrace');

export function addServer(program: Command): void {
  program
    .command('serve')
    .description('run the server')
    .option('--port <port>', 'the port to listen on; 0 takes a free one', wholeNumber(0, 65_535), 8080)
    .option('--host <host>', 'the address to listen on', notEmpty, '127.0.0.1')
    .addOption(dataOption())
    .option('--demo', 'deploy three examples, run their workers, and start some orders, expense claims and refunds')
    .option('--test-clock', 'stop the clock, so that only `millrace advance-clock` moves it')
    .addHelpText('after', `${DATABASE_HELP}\n${KEY_HELP}`)
    .action(serve);

  program
    .command('verify')
    .description('fold every history, and compare it with the stored state and rows')
    .option('--repair', 'rebuild what differs from the history, and take back what was set aside for it')
    .addOption(dataOption())
    .addOption(jsonOption())
    .addHelpText('after', `${DATABASE_HELP}\n${VERIFY_HELP}`)
    .action(verify);

  program
    .command('admin-link')
    .description('mend a lost login: print a one-time sign-in link for an administrator')
    .argument('[username]', 'whom it signs in', 'admin')
    .option('--namespace <name>', 'defaults to MILLRACE_NAMESPACE, or "default"', notEmpty)
    .option('--url <url>', 'where the server is reached; defaults to MILLRACE_PUBLIC_URL, or MILLRACE_URL', notEmpty)
    .addOption(dataOption())
    .addOption(jsonOption())
    .addHelpText('after', `${DATABASE_HELP}\n${ADMIN_LINK_HELP}`)
    .action(adminLink);
}
