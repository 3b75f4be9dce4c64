import type { MutationOptions, ProcessReleases } from '@millrace/sdk';
import { InvalidArgumentError, Option, type Command } from 'commander';
import { connect } from '../connect.ts';
import { Failure, WRONG_USAGE } from '../failure.ts';
import { auditReasonOption, idempotencyOption, jsonOption, notEmpty, wholeNumber } from '../options.ts';
import { columns, counted, printData, type OutputOptions } from '../output.ts';
import { describeSignature, factLines } from './describe-workflow.ts';

interface Change extends OutputOptions, MutationOptions {
  reason: string;
}

const EXAMPLE = `
A gradual release, and its end:

  millrace process release order 3 --canary 4 --percent 10 --reason "Try the new carrier"
  millrace process release order latest --reason "It works"`;

const versionNumber = wholeNumber(1, 2 ** 31 - 1);

function versionOrLatest(text: string): number | 'latest' {
  if (text === 'latest') return text;
  if (/^\d+$/.test(text)) return versionNumber(text);
  throw new InvalidArgumentError('Give the number of a version, or "latest".');
}

function describeReleases({ release, startsStopped, suspensions, heldStarts, versions }: ProcessReleases): string[] {
  const holds = suspensions.map((one) => [
    one.version === null ? 'Suspended' : `Version ${one.version} suspended`,
    describeSignature(one),
  ]);
  const facts = {
    Release: release ? `pinned ${describeSignature(release)}` : 'the latest version takes new starts',
    'Starts stopped': startsStopped && describeSignature(startsStopped),
    ...(Object.fromEntries(holds) as Record<string, string>),
    'Held starts': heldStarts > 0 && String(heldStarts),
  };
  const rows = versions.map(({ version, versionTag, percent, running, parked, deployedAt, deployedBy }) => [
    version,
    `${percent}%`,
    running,
    parked,
    deployedAt,
    deployedBy,
    versionTag ?? '',
  ]);
  const heading = ['VERSION', 'NEW STARTS', 'RUNNING', 'PARKED', 'DEPLOYED', 'BY', 'TAG'];
  return [...factLines(facts), '', ...columns([heading, ...rows])];
}

async function versions(id: string, options: OutputOptions): Promise<void> {
  printData(await connect().getReleases(id), options, describeReleases);
}

async function release(
  id: string,
  version: number | 'latest',
  { canary: other, percent, reason, idempotencyKey, ...options }: Change & { canary?: number; percent?: number },
): Promise<void> {
  const canary = other && percent ? { version: other, percent } : undefined;
  if (!canary && (other || percent)) throw new Failure('Give both --canary and --percent, or neither.', WRONG_USAGE);
  await connect().releaseProcess(id, { version, canary, reason }, { idempotencyKey });
  await versions(id, options);
}

const changing =
  (call: 'stopStarts' | 'allowStarts' | 'suspendProcess' | 'resumeProcess') =>
  async (id: string, { version, reason, idempotencyKey, ...options }: Change & { version?: number }): Promise<void> => {
    const body = { version, reason };
    await connect()[call](id, body, { idempotencyKey });
    await versions(id, options);
  };

async function discard(id: string, { reason, idempotencyKey, ...options }: Change): Promise<void> {
  const answer = await connect().discardHeldStarts(id, { reason }, { idempotencyKey });
  printData(answer, options, ({ discarded }) => `Discarded ${counted(discarded, 'held start')}.`);
}

const scopeOption = (): Option =>
  new Option('--version <number>', 'only this version (default: the whole process)').argParser(versionNumber);

export function addReleases(program: Command): void {
  const group = program
    .command('process')
    .description("list a process's versions; release, stop, suspend or resume it")
    .addHelpText('after', EXAMPLE);
  const about = (name: string, description: string): Command =>
    group.command(name).description(description).argument('<process>', 'its id', notEmpty).addOption(jsonOption());
  const change = (name: string, description: string): Command =>
    about(name, description).addOption(auditReasonOption()).addOption(idempotencyOption());

  about('versions', 'list its versions, with what runs on each and their shares of new starts').action(versions);
  change('release', 'choose the version that takes new starts')
    .argument('<version>', 'a number, or "latest" to let each deployment take over', versionOrLatest)
    .option('--canary <version>', 'another version, which takes a share of the starts', versionNumber)
    .option('--percent <share>', "the canary's share, from 1 to 99", wholeNumber(1, 99))
    .addHelpText('after', EXAMPLE)
    .action(release);
  change('stop-starts', 'refuse or hold new starts, while running instances go on').action(changing('stopStarts'));
  change('allow-starts', 'allow new starts, and carry out those that were held').action(changing('allowStarts'));
  change('discard-held-starts', 'drop the starts that are being held, for good').action(discard);
  change('suspend', 'hold its jobs, timers, tasks and starts')
    .addOption(scopeOption())
    .action(changing('suspendProcess'));
  change('resume', 'end a suspension').addOption(scopeOption()).action(changing('resumeProcess'));
}
