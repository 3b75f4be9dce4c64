import type { CompleteTaskRequest, ResolveRequest } from '@millrace/api';
import type { Incident, MutationOptions } from '@millrace/sdk';
import { Option, type Command } from 'commander';
import { connect } from '../connect.ts';
import { Failure, ifReadable, WRONG_USAGE } from '../failure.ts';
import { idempotencyOption, jsonOption, notEmpty, reasonOption, variablesOption, wholeNumber } from '../options.ts';
import { counted, printData, warn, type OutputOptions } from '../output.ts';
import { printList, withPaging, type PagingOptions } from '../paging.ts';
import { effectsSection, factLines, variablesSection } from './describe-workflow.ts';
import { describeParkedAgain, watchIncidents } from './parked-again.ts';

export interface SearchOptions extends PagingOptions {
  workflow?: string;
  element?: string;
}

interface Wait {
  key: string;
  workflowId: string;
  elementId: string;
}

const PLACE = {
  KEY: ({ key }: Wait) => key,
  WORKFLOW: ({ workflowId }: Wait) => workflowId,
  ELEMENT: ({ elementId }: Wait) => elementId,
};

export const where = ({ workflow, element }: SearchOptions): Partial<Omit<Wait, 'key'>> => ({
  workflowId: workflow,
  elementId: element,
});

async function tasks(options: SearchOptions): Promise<void> {
  const millrace = connect();
  await printList((paging) => millrace.searchTasks({ ...where(options), ...paging }), options, {
    none: 'No open task was found.',
    columns: {
      ...PLACE,
      FOR: ({ assignee, candidateUsers, candidateGroups }) =>
        assignee ?? [...candidateUsers, ...candidateGroups].join(', '),
      CREATED: ({ createdAt }) => createdAt,
      NAME: ({ name }) => name.replaceAll(/\s+/g, ' '),
    },
  });
}

async function jobs(options: SearchOptions & { type?: string }): Promise<void> {
  const millrace = connect();
  await printList((paging) => millrace.searchJobs({ ...where(options), type: options.type, ...paging }), options, {
    none: 'No open job was found.',
    columns: {
      ...PLACE,
      TYPE: ({ type }) => type,
      STATE: ({ state }) => state,
      ATTEMPT: ({ attempt }) => attempt,
      WORKER: ({ worker }) => worker ?? '',
    },
  });
}

function describeContext({
  code,
  errorType,
  job,
  effect,
  createdAt,
  reminders,
  effects,
  variables,
}: Incident): string[] {
  const facts = {
    Cause: errorType ? `${code} (${errorType})` : code,
    Since: reminders > 0 ? `${createdAt}, with ${counted(reminders, 'reminder')}` : createdAt,
    Job:
      job &&
      `${job.key} (${job.type}), after ${counted(job.attempts, 'attempt')}, with the operation key ${job.operationKey}`,
    Effect: effect && `${effect.elementId} is ${effect.state}`,
  };
  return [...factLines(facts), ...effectsSection(effects), ...variablesSection(variables), ''];
}

async function incidents(options: SearchOptions & { owner?: string; cause?: string; brief?: boolean }): Promise<void> {
  const millrace = connect();
  await printList(
    (paging) => millrace.searchIncidents({ ...where(options), owner: options.owner, cause: options.cause, ...paging }),
    options,
    {
      none: 'No open incident was found.',
      columns: { ...PLACE, OWNER: ({ owner }) => owner, MESSAGE: ({ message }) => message },
      details: options.brief ? undefined : describeContext,
    },
  );
}

async function completeTask(
  key: string,
  options: OutputOptions & MutationOptions & CompleteTaskRequest,
): Promise<void> {
  const { variables, revision, idempotencyKey } = options;
  await connect().completeTask(key, { variables, revision }, { idempotencyKey });
  printData({ key }, options, () => `Completed task ${key}.`);
}

async function resolve(key: string, options: OutputOptions & MutationOptions & ResolveRequest): Promise<void> {
  const { action, reason, variables, code, effect, idempotencyKey } = options;
  if ((action === 'throw') !== (code !== undefined)) {
    throw new Failure('--action throw and --code go together. Give both, or neither.', WRONG_USAGE);
  }
  if (action === 'complete' && effect !== undefined) {
    throw new Failure('--action complete says that the effect is applied. Leave --effect out.', WRONG_USAGE);
  }
  const millrace = connect();
  const question = 'whether the workflow parks again';
  const readRaised = await ifReadable(question, watchIncidents(millrace, key));
  await millrace.resolveIncident(key, { action, reason, variables, code, effect }, { idempotencyKey });
  const raised = readRaised && (await ifReadable(question, readRaised()));
  const parkedAgain = describeParkedAgain(key, raised ?? []);
  printData({ key }, options, () => (parkedAgain.length > 0 ? parkedAgain : `Resolved incident ${key}.`));
  if (options.json) warn(...parkedAgain);
}

export function addSearch(program: Command, name: string, description: string): Command {
  const command = program
    .command(name)
    .description(description)
    .option('--workflow <workflowId>', 'only those of this workflow')
    .option('--element <id>', 'only those at this element');
  return withPaging(command);
}

export function addWaits(program: Command): void {
  addSearch(program, 'tasks', 'list open tasks for people, oldest first').action(tasks);

  program
    .command('complete-task')
    .description('complete a task')
    .argument('<key>', 'its key, as `millrace tasks` lists it')
    .addOption(variablesOption('its result'))
    .option('--revision <number>', 'refuse if the task has changed since this revision', wholeNumber(0, 2 ** 31 - 1))
    .addOption(idempotencyOption())
    .addOption(jsonOption())
    .action(completeTask);

  addSearch(program, 'jobs', 'list open jobs for workers, oldest first')
    .option('--type <type>', 'only those of this job type')
    .action(jobs);

  addSearch(program, 'incidents', 'list open incidents, oldest first, each with what is needed to decide')
    .option('--owner <group>', 'only those of this owner', notEmpty)
    .option('--cause <cause>', 'only those of this cause, as `millrace causes` lists it', notEmpty)
    .option('--brief', 'print one line for each')
    .action(incidents);

  const action = new Option('--action <action>', 'try the step again, complete it by hand, or throw an error from it');
  program
    .command('resolve')
    .description('resolve an incident')
    .argument('<key>', 'its key, as `millrace incidents` lists it')
    .addOption(reasonOption())
    .addOption(action.choices(['retry', 'complete', 'throw']).default('retry'))
    .addOption(variablesOption('corrections, or the result'))
    .option('--code <code>', 'the code of the error to throw')
    .addOption(
      new Option('--effect <state>', 'what you have found out about the effect in doubt').choices([
        'absent',
        'unknown',
      ]),
    )
    .addOption(idempotencyOption())
    .addOption(jsonOption())
    .action(resolve);
}
