import { paginate, type Incident, type Millrace } from '@millrace/sdk';

const MAX_LISTED = 10;

const incidentsOf = (millrace: Millrace, workflowId: string): AsyncIterable<Incident> =>
  paginate((cursor) => millrace.searchIncidents({ workflowId, cursor }));

/** Notes which incidents are open in the workflow of this one. The result reads those that have been raised since. */
export async function watchIncidents(millrace: Millrace, key: string): Promise<() => Promise<Incident[]>> {
  const workflowId = (await millrace.searchIncidents({ key })).items[0]?.workflowId;
  if (workflowId === undefined) return async () => [];
  const known = new Set<string>();
  for await (const incident of incidentsOf(millrace, workflowId)) known.add(incident.key);
  return async () => {
    const raised: Incident[] = [];
    for await (const incident of incidentsOf(millrace, workflowId)) if (!known.has(incident.key)) raised.push(incident);
    return raised;
  };
}

/** No lines if nothing was raised. */
export function describeParkedAgain(key: string, raised: Incident[]): string[] {
  const [first] = raised;
  if (!first) return [];
  const listed = raised.slice(0, MAX_LISTED);
  return [
    `Incident ${key} is closed, but ${first.workflowId} has parked again:`,
    ...listed.map((each) => `  incident ${each.key} at ${each.elementId}: ${each.message} [${each.code}]`),
    ...(raised.length > MAX_LISTED
      ? [`  and ${raised.length - MAX_LISTED} more; \`millrace incidents\` lists all`]
      : []),
  ];
}
