import type { InstanceChild, QueryOf } from '@millrace/api';
import { paginate } from '@millrace/sdk';
import { Option, type Command } from 'commander';
import { connect } from '../connect.ts';
import { printFile } from '../download.ts';
import { jsonOption, notEmpty, wholeNumber } from '../options.ts';
import { printData, type OutputOptions } from '../output.ts';
import { printList, withPaging, type PagingOptions } from '../paging.ts';
import { describeChoice, describeMoment, describeSetter, describeValue, placeOf } from './describe-instance.ts';
import { describeStatus, factLines, section } from './describe-workflow.ts';
import { describeDetails } from './history.ts';

interface InspectOptions extends OutputOptions {
  instance?: string;
  element?: string;
}

type ListOptions = InspectOptions & PagingOptions;

async function keyOf(workflowId: string, { instance: executionId }: InspectOptions): Promise<string> {
  return (await connect().get(workflowId, { executionId })).executionId;
}

async function state(workflowId: string, options: InspectOptions & { event?: number; whole?: true }): Promise<void> {
  const query = { event: options.event, elementId: options.element, values: options.whole && ('whole' as const) };
  printData(await connect().stateAt(await keyOf(workflowId, options), query), options, describeMoment);
}

async function timeline(
  workflowId: string,
  options: ListOptions & Pick<QueryOf<'getInstanceTimeline'>, 'show'>,
): Promise<void> {
  const [key, { show, element: elementId }] = [await keyOf(workflowId, options), options];
  await printList((paging) => connect().timeline(key, { ...paging, show, elementId }), options, {
    none: 'It has no such event.',
    columns: {
      '#': ({ event }) => event.number,
      TIME: ({ event }) => event.at,
      EVENT: ({ event }) => event.type,
      ELEMENT: ({ event: { elementId: id }, iteration }) => (id ? placeOf({ elementId: id, iteration }) : ''),
      DETAILS: ({ event }, before) => describeDetails(event, before?.event),
    },
  });
}

async function why(workflowId: string, options: ListOptions): Promise<void> {
  const key = await keyOf(workflowId, options);
  await printList((paging) => connect().choices(key, { ...paging, elementId: options.element }), options, {
    none: `It has made no choice${options.element ? ' at that element' : ''}.`,
    columns: { '#': ({ event }) => event, TIME: ({ at }) => at, ELEMENT: placeOf, BY: ({ kind }) => kind },
    details: describeChoice,
  });
}

async function variable(workflowId: string, name: string, options: ListOptions): Promise<void> {
  const key = await keyOf(workflowId, options);
  await printList((paging) => connect().variableHistory(key, { ...paging, name }), options, {
    none: 'No variable of that name has ever been set in it.',
    columns: {
      TIME: ({ setBy }) => setBy.at,
      SCOPE: ({ scope }) => placeOf(scope),
      'SET BY': ({ setBy }) => describeSetter(setBy),
      VALUE: describeValue,
    },
  });
}

async function family(workflowId: string, options: InspectOptions): Promise<void> {
  const [millrace, key] = [connect(), await keyOf(workflowId, options)];
  const { parent, runs } = await millrace.instance(key);
  const children: InstanceChild[] = [];
  for await (const child of paginate((cursor) => millrace.children(key, { cursor, limit: 1000 }))) children.push(child);
  printData({ parent, runs, children }, options, () => [
    ...factLines({ Instance: key, 'Called by': parent && `${parent.workflowId} (instance ${parent.executionId})` }),
    ...section(
      'Runs',
      runs.map((run) => [String(run.run), run.executionId, `version ${run.version}`, describeStatus(run)]),
    ),
    ...section(
      'Calls',
      children.map((child) => [
        placeOf(child),
        child.workflowId,
        child.run ? describeStatus(child.run) : 'not started',
      ]),
    ),
  ]);
}

async function exportHistory(workflowId: string, options: InspectOptions): Promise<void> {
  await printFile(await connect().exportHistory(await keyOf(workflowId, options)));
}

export function addInspect(program: Command): void {
  const inspect = program.command('inspect').description('find out what a workflow did, and why');
  const command = (name: string, description: string): Command =>
    inspect
      .command(name)
      .description(description)
      .argument('<workflowId>')
      .option('--instance <key>', 'an earlier run (default: the latest)', notEmpty);
  const elementOption = (): Option =>
    new Option('--element <id>', 'only what concerns this element').argParser(notEmpty);

  command('state', 'show its waits, effects and variables as they were after an event')
    .option('--event <number>', 'from `history` or `inspect timeline` (default: the last)', wholeNumber(1, 2 ** 31 - 1))
    .addOption(elementOption())
    .option('--whole', 'do not cut long values short')
    .addOption(jsonOption())
    .action(state);
  withPaging(command('timeline', 'list the events that tell its story'))
    .addOption(new Option('--show <events>', 'which (default: main)').choices(['main', 'problems', 'people', 'all']))
    .addOption(elementOption())
    .action(timeline);
  withPaging(command('why', 'say why it took its path at each gateway and decision'))
    .addOption(elementOption())
    .action(why);
  withPaging(command('variable', 'list the values that a variable was given, and by whom'))
    .argument('<name>')
    .action(variable);
  command('family', 'list its parent, its children and its other runs').addOption(jsonOption()).action(family);
  command('export', 'print its whole history, as lines of JSON').addOption(jsonOption()).action(exportHistory);
}
