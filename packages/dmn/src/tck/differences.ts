import type { TckFailure } from './suites.ts';

/** Whether a failure is one of the two departures from the kit that docs/dmn.md states. */
export function isKnownDifference(suiteName: string, { id, outcome }: TckFailure): boolean {
  if (!outcome.ok) return suiteName.includes('feel-external-java') && /\bJava\b/.test(outcome.message);
  // The kit wants abs(number: -1) to be null, and Camunda documents that very parameter.
  return suiteName.includes('feel-abs-function') && id.startsWith('007 ') && outcome.result === 1;
}
