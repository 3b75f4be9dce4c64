import { basename } from 'node:path';
import type { Deployment, MutationOptions, Variables } from '@millrace/sdk';
import type { Command } from 'commander';
import { connect } from '../connect.ts';
import { Failure, WRONG_USAGE } from '../failure.ts';
import { readFiles, type File } from '../files.ts';
import { idempotencyOption, jsonOption, variablesOption, versionOption } from '../options.ts';
import { columns, printData, warn, type OutputOptions } from '../output.ts';
import { describeProblem } from '../problems.ts';

const MAX_NAME_LENGTH = 255;

function describeDeployment({ deploymentId, processes, decisions, forms }: Deployment): string[] {
  const rows = Object.entries({ process: processes, decision: decisions, form: forms }).flatMap(([kind, definitions]) =>
    definitions.map(({ id, version }) => [kind, id, `version ${version}`]),
  );
  return [`Deployed as ${deploymentId}:`, ...columns(rows).map((row) => `  ${row}`)];
}

async function deploy(paths: string[], options: OutputOptions & MutationOptions): Promise<void> {
  const files = (await readFiles(paths)).map((file): File => {
    if ('cause' in file) throw new Failure(`${file.name}: ${file.cause}`, WRONG_USAGE);
    // Under its path, a problem leads straight to the file.
    return file.name.length > MAX_NAME_LENGTH ? { ...file, name: basename(file.name) } : file;
  });
  const deployment = await connect().deploy(files, { idempotencyKey: options.idempotencyKey });
  if (!options.json) for (const problem of deployment.problems) warn(describeProblem(problem.resource, problem));
  printData(deployment, options, describeDeployment);
}

async function evaluate(
  id: string,
  options: OutputOptions & { variables?: Variables; version?: number },
): Promise<void> {
  const evaluation = await connect().evaluate(id, { variables: options.variables, version: options.version });
  if (!options.json) for (const warning of evaluation.warnings) warn(`warning: ${warning}`);
  printData(evaluation, options, ({ result }) => JSON.stringify(result, null, 2).split('\n'));
}

export function addDefinitions(program: Command): void {
  program
    .command('deploy')
    .description('deploy files together; the same bytes make no new version')
    .argument('<paths...>', 'BPMN, DMN or form files, or folders of them')
    .addOption(idempotencyOption())
    .addOption(jsonOption())
    .action(deploy);

  program
    .command('evaluate')
    .description('evaluate a deployed decision and print its result')
    .argument('<decision>', 'the id of a decision or a decision service')
    .addOption(variablesOption('its inputs'))
    .addOption(versionOption())
    .option('--json', 'print JSON, with the rules that matched')
    .action(evaluate);
}
