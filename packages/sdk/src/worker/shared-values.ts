import type { Json, LeasedJob, ResponseOf, Variables } from '@millrace/api';

function defineLazily(variables: Variables, name: string, text: string): void {
  const open = { enumerable: true, configurable: true };
  const set = (value: Json): Json => {
    Object.defineProperty(variables, name, { ...open, writable: true, value });
    return value;
  };
  Object.defineProperty(variables, name, { ...open, get: () => set(JSON.parse(text) as Json), set });
}

/**
 * Puts back the large values that the server sent once for all the jobs. Each handler that reads one gets a copy of its
 * own, and one that does not pays nothing.
 */
export function withSharedValues({ jobs, sharedValues }: ResponseOf<'activateJobs'>): LeasedJob[] {
  if (!sharedValues) return jobs;
  return jobs.map(({ sharedVariables = {}, ...job }) => {
    for (const [name, place] of Object.entries(sharedVariables))
      defineLazily(job.variables, name, sharedValues[place] ?? 'null');
    return job;
  });
}
