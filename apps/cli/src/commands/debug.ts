import { Option, type Command } from 'commander';
import type { DebugCommandOptions } from '../debug/debug.ts';
import { jsonOption, notEmpty, variablesOption } from '../options.ts';

const CAUTION = `
Nothing changes on the server, but the handler's own side effects are real: one that charges a card
will charge it. Point it at test services, or rely on the job's own operation key for as long as the
receiver keeps it. A job that is parked with KEY_EXPIRED or EFFECT_PARTIAL could act twice, so it is
refused without --allow-repeat.`;

export function addDebug(program: Command): void {
  program
    .command('debug')
    .helpGroup('Debug a handler:')
    .description("run a handler here on a parked job's input")
    .argument('[workflowId]', 'a workflow with one parked job', notEmpty)
    .requiredOption('--handlers <file>', 'a module that exports handlers by job type, and starts no worker', notEmpty)
    .addOption(new Option('--element <id>', "the workflow's parked job at this element").conflicts(['incident', 'job']))
    .option('--incident <key>', 'the job of this incident')
    .option('--job <key>', 'the parked job with this key')
    .addOption(variablesOption('corrections to try'))
    .option('--allow-repeat', 'run it even where the operation key may not stop it from acting twice')
    .addOption(jsonOption())
    .addHelpText('after', CAUTION)
    .action(async (workflowId: string | undefined, options: DebugCommandOptions) => {
      const { debug } = await import('../debug/debug.ts');
      await debug(workflowId, options);
    });
}
