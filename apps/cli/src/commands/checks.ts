import type { Command } from 'commander';
import { FAILED, Failure, WRONG_USAGE } from '../failure.ts';
import { readFiles } from '../files.ts';
import type { Verdict } from '../lint/lint.ts';
import { jsonOption, notEmpty } from '../options.ts';
import { counted, printData, type OutputOptions } from '../output.ts';
import { describeProblem } from '../problems.ts';
import { addDebug } from './debug.ts';

function describeVerdicts(verdicts: Verdict[]): string[] {
  const all = verdicts.flatMap(({ problems }) => problems);
  const errors = all.filter(({ severity }) => severity === 'error').length;
  const deployable = verdicts.filter((verdict) => verdict.deployable).length;
  return [
    ...verdicts.flatMap(({ file, problems }) => problems.map((problem) => describeProblem(file, problem))),
    `${counted(errors, 'error')}, ${counted(all.length - errors, 'warning')}. ` +
      `${deployable} of ${counted(verdicts.length, 'file')} can be deployed.`,
  ];
}

async function lintFiles(paths: string[], options: OutputOptions): Promise<void> {
  const { lint } = await import('../lint/lint.ts');
  const verdicts = lint(await readFiles(paths));
  printData(verdicts, options, describeVerdicts);
  if (verdicts.some(({ deployable }) => !deployable)) process.exitCode = FAILED;
}

async function runScenarios(paths: string[], options: OutputOptions): Promise<void> {
  const { formatReport, PathError, runScenarioFiles } = await import('@millrace/testing/node');
  const report = await runScenarioFiles(paths).catch((error: unknown) => {
    throw error instanceof PathError ? new Failure(error.message, WRONG_USAGE) : error;
  });
  printData(report, options, () => formatReport(report).split('\n'));
  if (report.failed > 0) process.exitCode = FAILED;
}

async function describeFiles(paths: string[], options: OutputOptions): Promise<void> {
  const { describe } = await import('../design/describe.ts');
  await describe(paths, options);
}

async function typeFiles(paths: string[], options: OutputOptions & { out?: string }): Promise<void> {
  const { writeTypes } = await import('../design/types.ts');
  await writeTypes(paths, options);
}

export function addChecks(program: Command): void {
  program
    .command('lint')
    .description('say what a deployment would say about each file')
    .argument('<paths...>', 'BPMN, DMN or form files, or folders of them')
    .addOption(jsonOption())
    .action(lintFiles);

  program
    .command('test')
    .description('run scenarios in memory, on a virtual clock')
    .argument('<paths...>', 'YAML files, or folders of them')
    .addOption(jsonOption())
    .action(runScenarios);

  program
    .command('describe')
    .description("print each step's role, retries, deadline, compensation and owner")
    .argument('<paths...>', 'BPMN files, or folders of them')
    .addOption(jsonOption())
    .action(describeFiles);

  program
    .command('types')
    .description('write TypeScript types for the job types, messages and other names in diagrams')
    .argument('<paths...>', 'BPMN files, or folders of them')
    .option('--out <file>', 'where to write them (default: standard output)', notEmpty)
    .addOption(jsonOption())
    .action(typeFiles);

  addDebug(program);
}
