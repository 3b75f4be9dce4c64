import { job, processOf } from '@millrace/engine/diagrams';
import { randomUUID } from 'node:crypto';
import { inLine, times, type Cluster, type Tenant } from './nodes.ts';

/** A namespace whose processes `mail` and `charge` each have one job, of that type. */
export async function withJobTypes(tenant: Tenant, nodes: Cluster['nodes']) {
  await tenant.deploy(
    inLine(),
    ...['mail', 'charge'].map((type) => processOf(type, inLine(job(`${type}-step`, { type })))),
  );
  const clients = nodes.map((node) => tenant.via(node).sdk);
  const on = (index: number) => clients[index % clients.length] ?? tenant.sdk;
  return {
    tenant,
    on,
    add: (workflowType: string, count = 1, taskQueue?: string) =>
      times(count, () => tenant.sdk.start({ workflowType, workflowId: randomUUID(), taskQueue })),
    poll: async (index: number, types: string[], more = {}) =>
      (await on(index).activateJobs({ types, worker: 'spec', max: 100, lease: '1h', ...more })).jobs,
  };
}
