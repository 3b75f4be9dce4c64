import type { AlertChannel, AlertCondition } from '@millrace/sdk';
import { InvalidArgumentError, Option, type Command } from 'commander';
import { Failure, WRONG_USAGE } from '../failure.ts';
import { notEmpty, wholeNumber } from '../options.ts';

/** Each option that belongs to a condition, and the API's name for it. */
const FIELDS = {
  process: 'workflowType',
  jobType: 'jobType',
  for: 'for',
  percent: 'percent',
  within: 'within',
  minInstances: 'minInstances',
} as const;
type Field = keyof typeof FIELDS;

const CONDITIONS: Record<AlertCondition['type'], { needs: Field[]; takes: Field[] }> = {
  parked: { needs: [], takes: ['process'] },
  parkedTooLong: { needs: ['for'], takes: ['process'] },
  pastTarget: { needs: [], takes: ['process'] },
  failureShare: { needs: ['percent', 'within'], takes: ['process', 'minInstances'] },
  noWorker: { needs: ['for'], takes: ['jobType'] },
  longWait: { needs: ['for'], takes: ['jobType'] },
};

export interface RuleOptions extends Partial<Record<Field, string | number>> {
  when?: AlertCondition['type'];
  email?: string[];
  webhook?: string;
  quietFor?: string;
}

const flagOf = (field: string): string => `--${field.replaceAll(/[A-Z]/g, '-$&').toLowerCase()}`;

const oneMore = (value: string, earlier: string[] | undefined): string[] => [...(earlier ?? []), value];

function percentage(text: string): number {
  if (Number(text) > 0 && Number(text) <= 100) return Number(text);
  throw new InvalidArgumentError('Give a number above 0, up to 100.');
}

export function withRuleOptions(command: Command): Command {
  return command
    .addOption(new Option('--when <condition>', 'what to tell of').choices(Object.keys(CONDITIONS)))
    .option('--process <id>', 'only this process', notEmpty)
    .option('--job-type <type>', 'only this job type, with noWorker or longWait', notEmpty)
    .option('--for <duration>', 'how long is too long, with parkedTooLong, noWorker or longWait', notEmpty)
    .option('--percent <number>', 'the share that is too high, with failureShare', percentage)
    .option('--within <duration>', 'how far back to look, with failureShare', notEmpty)
    .option(
      '--min-instances <count>',
      'fewer say too little, with failureShare (default: 10)',
      wholeNumber(1, 1_000_000),
    )
    .option('--email <address>', 'send mail to this address; may be repeated', oneMore)
    .addOption(new Option('--webhook <url>', 'send a signed POST to this URL').argParser(notEmpty).conflicts('email'))
    .option('--quiet-for <duration>', 'after a message, gather further news for this long (default: 1m)', notEmpty);
}

export function conditionIn(options: RuleOptions): AlertCondition | undefined {
  const { when } = options;
  const given = (Object.keys(FIELDS) as Field[]).filter((field) => options[field] !== undefined);
  if (when === undefined) {
    if (given[0])
      throw new Failure(`${flagOf(given[0])} is part of a condition. Give all of it, with --when.`, WRONG_USAGE);
    return undefined;
  }
  const { needs, takes } = CONDITIONS[when];
  const missing = needs.find((field) => !given.includes(field));
  if (missing) throw new Failure(`--when ${when} needs ${flagOf(missing)}.`, WRONG_USAGE);
  const stray = given.find((field) => ![...needs, ...takes].includes(field));
  if (stray) throw new Failure(`--when ${when} does not take ${flagOf(stray)}. Leave it out.`, WRONG_USAGE);
  return { type: when, ...Object.fromEntries(given.map((field) => [FIELDS[field], options[field]])) } as AlertCondition;
}

export function channelIn({ email, webhook }: RuleOptions): AlertChannel | undefined {
  if (email) return { type: 'email', to: email };
  return webhook === undefined ? undefined : { type: 'webhook', url: webhook };
}

/** As it would be typed after `--when`. */
export function describeCondition(condition: AlertCondition): string {
  const values: Record<string, string | number | undefined> = condition;
  const flags = Object.entries(FIELDS).flatMap(([field, name]) =>
    name in values ? [flagOf(field), values[name]] : [],
  );
  return [condition.type, ...flags].join(' ');
}
