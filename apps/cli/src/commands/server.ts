import { Option, type Command } from 'commander';
import { FAILED } from '../failure.ts';
import { jsonOption, notEmpty, wholeNumber } from '../options.ts';
import { counted, printData, type OutputOptions } from '../output.ts';
import { serve } from '../serve/serve.ts';
import { databaseOf, withServerCode } from '../serve/server-code.ts';

const DATABASE_HELP = `
With DATABASE_URL set, it uses that PostgreSQL instead of the embedded one in --data.`;

const KEY_HELP = `If MILLRACE_API_KEY is set, it is an administrator's key for all namespaces.
Otherwise the first start makes such a key and shows it once.`;

async function verify(options: OutputOptions & { data: string }): Promise<void> {
  const report = await withServerCode(({ verifyDatabase }) => verifyDatabase(databaseOf(options)));
  printData(report, options, ({ instances, differences }) => [
    ...differences.map(
      ({ namespace, workflowId, executionId, what }) => `${namespace}/${workflowId} (instance ${executionId}): ${what}`,
    ),
    `${counted(instances, 'instance')} checked, ${counted(differences.length, 'difference')}`,
  ]);
  if (report.differences.length > 0) process.exitCode = FAILED;
}

const dataOption = (): Option =>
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
    .addOption(dataOption())
    .addOption(jsonOption())
    .addHelpText('after', DATABASE_HELP)
    .action(verify);
}
