import { expect, onTestFinished, vi } from 'vitest';
import { Models } from '../deployments/models.ts';
import { must } from '../support/collections.ts';
import { PATIENTLY, type Cluster, type Tenant } from './nodes.ts';

/** Makes the engine throw wherever it meets this element, as a bug would. It gives what mends that. */
export function breakEngineAt(elementId: string): () => void {
  const load = Object.getOwnPropertyDescriptor(Models.prototype, 'process')?.value as Models['process'];
  const spy = vi.spyOn(Models.prototype, 'process').mockImplementation(async function (this: Models, ...wanted) {
    const process = await load.apply(this, wanted);
    return { ...process, nodes: new Map([...process.nodes].filter(([id]) => id !== elementId)) };
  });
  const mend = (): void => spy.mockRestore();
  onTestFinished(mend);
  return mend;
}

export const spoilState = (cluster: Cluster, key: string): Promise<unknown> =>
  cluster.query(`UPDATE instance SET state = 'rubbish' WHERE key = $1`, [key]);

/** Makes its commands after this event unreadable, until the spec ends. */
export async function spoilHistory(cluster: Cluster, key: string, after = 0): Promise<void> {
  const change = 'UPDATE history SET body = set_byte(body, 0, $3) WHERE instance_key = $1 AND last_event > $2';
  await cluster.query(change, [key, after, 0]);
  onTestFinished(async () => {
    await cluster.query(change, [key, after, 1]);
  });
}

/** Its incident, once it is set aside. */
export const setAsideIn = (tenant: Tenant, workflowId: string) =>
  vi.waitFor(async () => {
    const { incidents } = await tenant.sdk.get(workflowId);
    expect(incidents).toContainEqual(expect.objectContaining({ code: 'SET_ASIDE' }));
    return must(incidents.at(-1), 'incident');
  }, PATIENTLY);

export async function retrySetAside(tenant: Tenant, workflowId: string): Promise<void> {
  const { key } = await setAsideIn(tenant, workflowId);
  await tenant.sdk.resolveIncident(key, { action: 'retry', reason: 'Mended' });
}
