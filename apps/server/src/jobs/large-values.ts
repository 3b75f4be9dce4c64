import type { Json, LeasedJob, ResponseOf } from '@millrace/api';

// Every job of a multi-instance sees the same collection, as the same object, which never changes. So its JSON is made
// once, and a poll may ask to be sent it once, and not with each job.

const LARGE_LENGTH = 4096;
const texts = new WeakMap<object, string>();

const textOf = (value: Json): string | undefined => (typeof value === 'object' && value ? texts.get(value) : undefined);

/** About the length of its JSON. */
export function measure(value: Json): number {
  if (typeof value !== 'object' || value === null) return typeof value === 'string' ? value.length : 8;
  const text = textOf(value) ?? JSON.stringify(value);
  if (text.length >= LARGE_LENGTH) texts.set(value, text);
  return text.length;
}

/** Takes the large values out of the jobs, and lists each once. The jobs say which of their variables they are. */
export function shareLargeValues(jobs: LeasedJob[]): ResponseOf<'activateJobs'> {
  const places = new Map<Json, number>();
  const sharedValues: string[] = [];
  const placeOf = (value: Json): number => {
    if (!places.has(value)) places.set(value, sharedValues.push(textOf(value) ?? '') - 1);
    return places.get(value) ?? 0;
  };
  const lightened = jobs.map((job) => {
    const variables = Object.entries(job.variables);
    const large = variables.filter(([, value]) => textOf(value) !== undefined);
    if (large.length === 0 || jobs.length === 1) return job;
    return {
      ...job,
      variables: Object.fromEntries(variables.filter(([, value]) => textOf(value) === undefined)),
      sharedVariables: Object.fromEntries(large.map(([name, value]) => [name, placeOf(value)])),
    };
  });
  return sharedValues.length === 0 ? { jobs } : { jobs: lightened, sharedValues };
}
