import { paginate, type JobType, type Millrace } from '@millrace/sdk';
import { nearestName } from '../nearest-name.ts';
import { warn } from '../output.ts';

/** Being listed is not enough: a pause under a mistyped name lists that name too. */
const isInUse = ({ available, leased, delayed, workers }: JobType): boolean =>
  available + leased + delayed + workers > 0;

export async function warnIfUnknown(millrace: Millrace, type: string): Promise<void> {
  if ((await millrace.searchWorkers({ type, limit: 1 })).items.length > 0) return;
  if ((await millrace.searchJobTypes({ type })).items.some(isInUse)) return;
  const names = new Set<string>();
  for await (const each of paginate((cursor) => millrace.searchJobTypes({ cursor }))) {
    if (isInUse(each) || each.concurrency || each.rate) names.add(each.type);
  }
  for await (const { types } of paginate((cursor) => millrace.searchWorkers({ cursor }))) {
    for (const name of types) names.add(name);
  }
  names.delete(type);
  const nearest = nearestName(type, names);
  const hint = nearest === undefined ? 'Check the name with `millrace job-types`.' : `Did you mean "${nearest}"?`;
  warn(`warning: No job or worker of the type "${type}" is known. ${hint}`);
}
