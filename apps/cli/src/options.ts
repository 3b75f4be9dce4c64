import { readFileSync } from 'node:fs';
import type { Variables } from '@millrace/sdk';
import { InvalidArgumentError, Option } from 'commander';
import { Failure, messageOf, WRONG_USAGE } from './failure.ts';

const STANDARD_INPUT = 0;

export function wholeNumber(min: number, max: number): (text: string) => number {
  return (text) => {
    const value = /^-?\d+$/.test(text) ? Number(text) : Number.NaN;
    if (value >= min && value <= max) return value;
    throw new InvalidArgumentError(`Give a whole number from ${min} to ${max}.`);
  };
}

/** An unset shell variable arrives as empty text, which must not pass for a choice. */
export function notEmpty(text: string): string {
  if (text.trim() === '') throw new InvalidArgumentError('It must not be empty.');
  return text;
}

function readSource(source: string): string {
  if (source !== '-' && !source.startsWith('@')) return source;
  try {
    const bytes = readFileSync(source === '-' ? STANDARD_INPUT : source.slice(1));
    return new TextDecoder('utf-8', { fatal: true }).decode(bytes);
  } catch (error) {
    throw new InvalidArgumentError(`It cannot be read as UTF-8 text (${messageOf(error)}).`);
  }
}

function parseVariables(source: string): Variables {
  const example = `Give an object, such as '{"total": 40}'; or @FILE; or - for standard input.`;
  const text = readSource(source);
  let value: unknown;
  try {
    value = JSON.parse(text);
  } catch (error) {
    throw new InvalidArgumentError(`It is not JSON (${messageOf(error)}). ${example}`);
  }
  if (typeof value !== 'object' || value === null || Array.isArray(value)) throw new InvalidArgumentError(example);
  return value as Variables;
}

/** Only a command that is given a duration loads the code that reads one. */
export async function durationMs(flag: string, text: string): Promise<number> {
  const { addDuration } = await import('@millrace/bpmn');
  const now = Date.now();
  try {
    return addDuration(now, text) - now;
  } catch (error) {
    throw new Failure(`${flag}: ${messageOf(error)}`, WRONG_USAGE);
  }
}

/** The compiler holds the choices to one of the API's types, without the command loading the API's schemas. */
export const allOf = <Choice extends string>(choices: Record<Choice, true>): string[] => Object.keys(choices);

export const jsonOption = (): Option => new Option('--json', 'print JSON');

export const variablesOption = (what: string, flag = '--variables'): Option =>
  new Option(`${flag} <json>`, `${what}: a JSON object, @FILE, or - for standard input`).argParser(parseVariables);

export const versionOption = (byDefault = 'the latest'): Option =>
  new Option('--version <number>', `the version to use (default: ${byDefault})`).argParser(wholeNumber(1, 2 ** 31 - 1));

export const reasonOption = (): Option =>
  new Option('--reason <text>', 'why; it is kept in the history').argParser(notEmpty).makeOptionMandatory();

export const auditReasonOption = (): Option =>
  new Option('--reason <text>', 'why; it is kept in the audit log').argParser(notEmpty).makeOptionMandatory();

export const idempotencyOption = (): Option =>
  new Option('--idempotency-key <key>', 'makes it safe to run this command again');
