import { Console } from 'node:console';
import type { DebugReport, DebugTarget, Variables } from '@millrace/sdk';
import { connect } from '../connect.ts';
import { FAILED, Failure, WRONG_USAGE } from '../failure.ts';
import { columns, printData, warn, type OutputOptions } from '../output.ts';
import { loadHandlers } from './load-handlers.ts';

export interface DebugCommandOptions extends OutputOptions {
  handlers: string;
  incident?: string;
  job?: string;
  element?: string;
  variables?: Variables;
  allowRepeat?: boolean;
}

const LINGER_MS = 1000;

function targetOf(workflowId: string | undefined, { incident, job, element }: DebugCommandOptions): DebugTarget {
  const targets: DebugTarget[] = [];
  if (workflowId !== undefined) targets.push({ workflowId, elementId: element });
  if (incident !== undefined) targets.push({ incidentKey: incident });
  if (job !== undefined) targets.push({ jobKey: job });
  const [target, another] = targets;
  if (target && !another) return target;
  throw new Failure('Say which job in one way: a workflow id, --incident KEY or --job KEY.', WRONG_USAGE);
}

const indented = (lines: string[]): string[] => lines.map((line) => `  ${line}`);

const listed = (variables: Variables = {}): string[] =>
  indented(columns(Object.entries(variables).map(([name, value]) => [name, JSON.stringify(value)])));

function describeEnding(report: DebugReport): string[] {
  switch (report.outcome) {
    case 'completed':
      return ['The handler returned', ...(report.variables ? listed(report.variables) : ['  nothing'])];
    case 'threw':
      return [`The handler threw the BPMN error ${report.code}: ${report.message}`, ...listed(report.variables)];
    case 'failed':
      return [
        `The handler failed with ${report.errorType ?? 'an error'}: ${report.message}`,
        ...indented(report.stack?.split('\n') ?? []),
      ];
  }
}

function describeReport(report: DebugReport): string[] {
  const { key, type, elementId, workflowId, variables } = report.job;
  return [
    `Job ${key} (${type}) at ${elementId} of ${workflowId}`,
    ...listed(variables),
    '',
    ...report.checkpoints.map((checkpoint) => `Checkpoint ${JSON.stringify(checkpoint)}`),
    ...describeEnding(report),
    '',
    'Nothing was sent to the server: the job is still parked.',
  ];
}

/** The handlers may have opened connections that nothing closes. What was printed goes out first. */
function exitIfKeptAlive(): void {
  const exit = (): void => void process.stdout.write('', () => process.stderr.write('', () => process.exit()));
  setTimeout(exit, LINGER_MS).unref();
}

export async function debug(workflowId: string | undefined, options: DebugCommandOptions): Promise<void> {
  const target = targetOf(workflowId, options);
  const millrace = connect();
  // What a handler logs must stay out of the JSON.
  if (options.json) globalThis.console = new Console(process.stderr);
  try {
    const handlers = await loadHandlers(options.handlers);
    const { variables, allowRepeat } = options;
    warn(
      allowRepeat
        ? "The handler's side effects are real, and with --allow-repeat the operation key may not stop it from acting twice."
        : "The handler's side effects are real: if it runs, it has the job's own operation key.",
    );
    const report = await millrace.debug(target, handlers, { variables, allowRepeat });
    printData(report, options, describeReport);
    if (report.outcome === 'failed') process.exitCode = FAILED;
  } finally {
    exitIfKeptAlive();
  }
}
