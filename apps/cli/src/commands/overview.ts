import type { Durations, ElementFigures, Figures, Overview, Period, ProcessFigures } from '@millrace/sdk';
import { Option, type Command } from 'commander';
import { connect } from '../connect.ts';
import { allOf, jsonOption, wholeNumber } from '../options.ts';
import { columns, counted, printData, type OutputOptions } from '../output.ts';

const PERIODS = allOf<Period>({ '1h': true, '24h': true, '7d': true, '30d': true, '90d': true });

const UNITS = [
  ['d', 86_400_000],
  ['h', 3_600_000],
  ['m', 60_000],
  ['s', 1000],
] as const;

const HELP = `
IN TARGET is the share of instances that were completed or compensated within millrace:target, among those that
ended in the period and those that are still running past it. \`millrace list FILTER\` lists a figure's instances.`;

function length(ms: number): string {
  const [unit, size] = UNITS.find(([, least]) => ms >= least) ?? ['ms', 1];
  return `${Number((ms / size).toFixed(1))}${unit}`;
}

const age = (oldest: { since: string } | null, at: string): string =>
  oldest ? length(Math.max(0, Date.parse(at) - Date.parse(oldest.since))) : '';

/** Rounded down, so that one miss never reads as 100%. */
const share = ({ share: part }: Figures): string => (part === null ? '' : `${Math.floor(part * 1000 + 1e-9) / 10}%`);

const mean = (durations: Durations): string => (durations ? length(durations.meanMs) : '');

function describeOverview({ since, at, processes }: Overview): string[] {
  if (processes.length === 0) return ['No process is deployed. Deploy one with `millrace deploy`.'];
  const cells: Record<string, (figures: Figures) => string | number> = {
    'IN TARGET': share,
    RUNNING: ({ running }) => running.count,
    PARKED: ({ parked }) => parked.count,
    OVERDUE: ({ overdue }) => overdue.count,
    'IN DOUBT': ({ inDoubt }) => inDoubt.count,
    COMPLETED: ({ completed }) => completed.count,
    COMPENSATED: ({ compensated }) => compensated.count,
    FAILED: ({ failed }) => failed.count,
    'OLDEST OPEN': ({ oldestOpen }) => age(oldestOpen, at),
    'OLDEST PARKED': ({ oldestParked }) => age(oldestParked, at),
    'JOB WAIT': ({ jobWait }) => mean(jobWait),
    'OLDEST JOB': ({ oldestWaitingJob }) => age(oldestWaitingJob, at),
  };
  const rows = processes.map(({ id, figures }) => [id, ...Object.values(cells).map((cell) => cell(figures))]);
  return [...columns([['PROCESS', ...Object.keys(cells)], ...rows]), '', `Ends and job waits are since ${since}.`];
}

function describeElements(elements: ElementFigures[]): string[] {
  const rows = elements
    .filter(({ kind }) => kind !== 'sequenceFlow')
    .map(({ elementId, active, parked, visits, duration }) => [
      elementId,
      active.count,
      parked.count,
      visits,
      mean(duration),
      duration ? length(duration.longestMs) : '',
    ]);
  return rows.length === 0
    ? []
    : ['', ...columns([['ELEMENT', 'ACTIVE', 'PARKED', 'VISITS', 'MEAN', 'LONGEST'], ...rows])];
}

function describeProcess({ id, version, since, at, targetMs, figures, elements }: ProcessFigures): string[] {
  const { running, parked, overdue, inDoubt, started, completed, compensated, failed, metTarget, missedTarget } =
    figures;
  const counts = {
    running,
    parked,
    overdue,
    'in doubt': inDoubt,
    started,
    completed,
    compensated,
    failed,
    'met target': metTarget,
    'missed target': missedTarget,
  };
  const { jobWait } = figures;
  const oldest = { open: figures.oldestOpen, parked: figures.oldestParked, 'waiting job': figures.oldestWaitingJob };
  const facts = [
    ['target', targetMs === null ? 'none' : length(targetMs)],
    ['in target', share(figures)],
    ['job wait', jobWait ? `${mean(jobWait)} on average over ${counted(jobWait.count, 'job')}` : ''],
    ...Object.entries(oldest).map(([name, one]) => [
      `oldest ${name}`,
      one ? `${age(one, at)} (instance ${one.executionId})` : '',
    ]),
  ];
  return [
    `${id}, ${version === null ? 'all versions' : `version ${version}`}, since ${since}`,
    ...columns(facts.filter(([, value]) => value !== '')),
    '',
    ...columns([
      ['FIGURE', 'COUNT', 'FILTER'],
      ...Object.entries(counts).map(([name, { count, filter }]) => [name, count, filter]),
    ]),
    ...describeElements(elements),
  ];
}

interface OverviewOptions extends OutputOptions {
  period: Period;
  version?: number;
}

async function overview(id: string | undefined, options: OverviewOptions, command: Command): Promise<void> {
  const { period, version } = options;
  if (id !== undefined)
    return printData(await connect().processFigures(id, { period, version }), options, describeProcess);
  if (version !== undefined)
    command.error('error: --version needs a process, as in `millrace overview order --version 2`');
  printData(await connect().overview({ period }), options, describeOverview);
}

export function addOverview(program: Command): void {
  program
    .command('overview')
    .description('show how each process is doing, or one process and its elements')
    .argument('[process]', 'the id of a process')
    .addOption(new Option('--period <period>', 'how far back to count').choices(PERIODS).default('24h'))
    .option('--version <number>', 'only this version of the process', wholeNumber(1, 1e9))
    .addOption(jsonOption())
    .addHelpText('after', HELP)
    .action(overview);
}
