import type { XmlElement } from '@millrace/xml';
import { quote } from '../quote.ts';
import { addDuration } from '../time/duration.ts';
import { TimeError } from '../time/time-error.ts';
import { displayName } from './namespaces.ts';
import type { Source } from './source.ts';

/** An attribute without the whitespace around it. An empty one counts as absent, since tools save them so. */
export function textOf(at: XmlElement | undefined, attribute: string): string | undefined {
  return at?.attribute(attribute)?.trim() || undefined;
}

export function requireText(source: Source, at: XmlElement, attribute: string, example: string): string {
  const text = textOf(at, attribute);
  if (text === undefined) reportMissing(source, at, attribute, example);
  return text ?? '';
}

export function reportMissing(source: Source, at: XmlElement, attribute: string, example: string): void {
  source.report(
    'MISSING_VALUE',
    `has no ${place(source, at, attribute)}. Set one, such as ${attribute}="${example}".`,
    at,
  );
}

export function reportInvalid(source: Source, at: XmlElement, attribute: string, expected: string): void {
  const value = quote(at.attribute(attribute) ?? '');
  source.report('INVALID_VALUE', `has ${value} as ${place(source, at, attribute)}. Write ${expected}.`, at);
}

/** Says where an attribute is, such as `type of zeebe:taskDefinition`. */
export function place(source: Source, at: XmlElement, attribute: string): string {
  return at === source.element ? attribute : `${attribute} of ${displayName(at)}`;
}

export function readFlag(source: Source, at: XmlElement, attribute: string, fallback: boolean): boolean {
  const text = textOf(at, attribute);
  if (text === undefined) return fallback;
  if (/^(true|1|false|0)$/i.test(text)) return /^(true|1)$/i.test(text);
  reportInvalid(source, at, attribute, 'true or false');
  return fallback;
}

export function readChoice<const Choice extends string>(
  source: Source,
  at: XmlElement,
  attribute: string,
  choices: readonly Choice[],
): Choice | undefined {
  const text = textOf(at, attribute)?.toLowerCase();
  if (text === undefined) return undefined;
  const choice = choices.find((each) => each.toLowerCase() === text);
  if (choice === undefined) reportInvalid(source, at, attribute, choices.join(' or '));
  return choice;
}

export function readCount(source: Source, at: XmlElement, attribute: string, least: number): number | undefined {
  const text = textOf(at, attribute);
  if (text === undefined) return undefined;
  if (/^\+?\d{1,15}$/.test(text) && Number(text) >= least) return Number(text);
  reportInvalid(source, at, attribute, `a whole number, ${least} or more`);
  return undefined;
}

export function readMilliseconds(source: Source, at: XmlElement, attribute: string): number | undefined {
  const text = textOf(at, attribute);
  try {
    return text === undefined ? undefined : addDuration(0, text);
  } catch (error) {
    if (!(error instanceof TimeError)) throw error;
    source.report('INVALID_VALUE', `has a wrong ${place(source, at, attribute)}: ${error.message}`, at);
    return undefined;
  }
}

/** A duration after which something happens, so it must be longer than nothing. */
export function readPeriod(source: Source, at: XmlElement, attribute: string): number | undefined {
  const period = readMilliseconds(source, at, attribute);
  if (period !== 0) return period;
  reportInvalid(source, at, attribute, 'a duration above zero, or leave it out');
  return undefined;
}

/** A name that the file's author may have qualified, as in `tns:order`. */
export function withoutPrefix(at: XmlElement, value: string): string {
  const { name, namespace } = at.resolveName(value);
  return namespace === undefined ? value : name;
}
