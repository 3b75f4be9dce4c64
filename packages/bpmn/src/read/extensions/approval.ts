import { splitList, type Approval } from '../../model/people.ts';
import { MILLRACE } from '../namespaces.ts';
import type { Source } from '../source.ts';
import { readPeriod, reportInvalid, textOf } from '../values.ts';

const MAX_ENTRIES = 100;

/** An expression would name a variable that is never there, and so guard nothing. */
const PATH = /^[\p{L}\p{M}\p{N}_$-]+(?:\.[\p{L}\p{M}\p{N}_$-]+){0,20}$/u;

export function readApproval(source: Source): Approval | undefined {
  const at = source.extension(MILLRACE, 'approval');
  if (!at) return undefined;
  const listOf = (attribute: string): string[] => {
    const entries = splitList(textOf(at, attribute)?.replaceAll(/\s+/g, ','));
    if (entries.length > MAX_ENTRIES) reportInvalid(source, at, attribute, `up to ${MAX_ENTRIES} entries`);
    return entries.slice(0, MAX_ENTRIES);
  };
  const evidence = listOf('evidence');
  if (!evidence.every((path) => PATH.test(path))) {
    reportInvalid(source, at, 'evidence', 'names of variables with commas between, such as amount, payee.iban');
  }
  return { evidence, expiresAfterMs: readPeriod(source, at, 'expiresAfter'), distinctFrom: listOf('distinctFrom') };
}
