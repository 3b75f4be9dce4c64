import type { Problem } from '@millrace/xml';
import { t } from './messages.ts';

const MENDED_IN_XML = [
  'NO_EXECUTABLE_PROCESS',
  'NOT_EXECUTABLE',
  'NO_JOB_TYPE',
  'NO_IMPLEMENTATION',
  'NO_LOOP_SOURCE',
  'NOT_FEEL',
  'NO_CORRELATION_KEY',
  'TASK_WITHOUT_ASSIGNEE',
  'RETRIES_WITHOUT_DEADLINE',
] as const;

/** Only after an element's kind: a job type or a variable is often spelt like an id. */
const ELEMENT_ID = /(?<=\b(?:task|event|gateway|flow|activity|sub-process|transaction) )"([^"]+)"/gi;

/** A problem's message, for someone who sees neither XML nor, where there are names, ids. */
export const wordingOf = (problem: Problem, nameOf?: (elementId: string) => string | undefined): string =>
  withoutXml(problem).replaceAll(ELEMENT_ID, (quoted, id: string) => {
    const name = nameOf?.(id)?.replaceAll(/\s+/g, ' ').trim();
    return name ? t('quoted', { name }) : quoted;
  });

/** Where its mend quotes XML, the mend is said in words. */
function withoutXml({ code, message }: Problem): string {
  const key = MENDED_IN_XML.find((each) => each === code);
  const tag = message.search(/<(?:zeebe|millrace):|isExecutable=/);
  const causeEnd = tag === -1 ? -1 : message.lastIndexOf('. ', tag);
  if (!key || causeEnd === -1) return message;
  return `${message.slice(0, causeEnd).replace('zeebe:script', 'script')}. ${t(key)}`;
}

export const errorsIn = (problems: Problem[]): number => problems.filter(({ severity }) => severity === 'error').length;

/** "2 errors, 1 warning". */
export function countOf(problems: Problem[]): string {
  const errors = errorsIn(problems);
  const warnings = problems.length - errors;
  return t('count', { errors, warnings, both: errors > 0 && warnings > 0 });
}
