import { paginate, type JobHandlers, type Millrace, type WorkerOptions } from '@millrace/sdk';
import { onTestFinished } from 'vitest';

/** For `expect.poll`, on a machine that may be busy. */
export const PATIENTLY = { timeout: 45_000, interval: 25 };

export async function all<Item>(items: AsyncIterable<Item>): Promise<Item[]> {
  const list: Item[] = [];
  for await (const item of items) list.push(item);
  return list;
}

export async function eventsOf(millrace: Millrace, workflowId: string, type: string) {
  const history = await all(paginate((cursor) => millrace.history(workflowId, { cursor, limit: 1000 })));
  return history.filter((event) => event.type === type);
}

/** Holds handlers until it is opened. */
export function gate() {
  let open = () => {};
  const opened = new Promise<void>((resolve) => (open = resolve));
  return { open, opened };
}

/** A worker that stops when the test ends, and whose troubles are kept in `troubles`. */
export function work<Input>(millrace: Millrace, handlers: JobHandlers<Input>, options: WorkerOptions = {}) {
  const troubles: string[] = [];
  const worker = millrace.work(handlers, { onError: ({ message }) => troubles.push(message), ...options });
  onTestFinished(worker.stop);
  return { ...worker, troubles };
}

export async function startMany(millrace: Millrace, workflowType: string, count: number): Promise<string[]> {
  const ids = Array.from({ length: count }, (_, index) => `${workflowType}-${index}`);
  await Promise.all(ids.map((workflowId) => millrace.start({ workflowType, workflowId })));
  return ids;
}
