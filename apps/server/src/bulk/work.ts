import type { Request } from '../write-path/orders.ts';
import type { Item, Mandate } from './item-book.ts';
import type { OperationRow } from './operation-rows.ts';

/** What one operation does to its items. */
export interface Work extends Pick<Mandate, 'fitting'> {
  /** The one request of the write path that does it. An `ApiError` is the item's refusal. */
  requestFor(item: Item): Request | Promise<Request>;
}

/** The runner knows of lists, rates and results, and leaves the rest to this. */
export abstract class WorkSource {
  abstract workOf(operation: OperationRow): Promise<Work>;
}
