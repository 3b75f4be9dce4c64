import { Option, type Command } from 'commander';
import type { DebugCommandOptions } from '../debug/debug.ts';
import { jsonOption, notEmpty, variablesOption } from '../options.ts';

const CAUTION = `
Nothing changes on the server, but the handler's own side effects are real: one that charges a card
will charge it. Point it at test services, or rely on the operation key, which is the job's own.`;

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
    .addOption(jsonOption())
    .addHelpText('after', CAUTION)
    .action(async (workflowId: string | undefined, options: DebugCommandOptions) => {
      const { debug } = await import('../debug/debug.ts');
      await debug(workflowId, options);
    });
}
