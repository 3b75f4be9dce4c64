import type { Database } from '../database/database.ts';
import { isBadRow } from '../database/errors.ts';
import { InstanceFault } from '../instances/instance-fault.ts';
import { findRuns } from '../instances/runs.ts';
import { addressOf, ENGINE, partitionFor, type Request } from '../write-path/orders.ts';

/**
 * The instance to blame for the failure of a request that stood alone in its batch, if any is. Rows that the database
 * refuses count only against the engine's own requests: a caller hears of the failure, and may have caused it, whereas
 * a timer or a follow-up would fail for ever, unseen.
 */
export async function blame(database: Database, request: Request, error: unknown): Promise<InstanceFault | undefined> {
  if (error instanceof InstanceFault) return error;
  const { namespace, order, by } = request;
  if (order.kind === 'start' || by !== ENGINE || !isBadRow(error)) return undefined;
  const address = addressOf(order);
  const [run] =
    'instanceKey' in address
      ? [{ key: address.instanceKey }]
      : await database.transaction((sql) =>
          findRuns(sql, partitionFor(request), [{ namespaceId: namespace.id, ...address }]),
        );
  return run && new InstanceFault({ key: run.key, rebuilds: Infinity }, 'threw', error);
}
