import { setMaxListeners } from 'node:events';
import type { ResponseOf, Workflow } from '@millrace/api';
import type { Caller } from './http/caller.ts';
import { gatherer, hasGivenUp } from './http/together.ts';

export const HOLD_MS = 30_000;

interface Waiter {
  workflowId: string;
  /** By `performance.now()`: when it must go on alone, to keep its own time-out. */
  leavesAt: number;
  hasLeft: boolean;
  /** Hears that it has left, so that a call for which no one waits is dropped. */
  onLeaving?: () => void;
  resolve(this: void, closed: Workflow | undefined): void;
  reject(this: void, error: unknown): void;
}

/** Waits in one held call for the workflows that were asked about in one turn of the event loop. */
export class Closings {
  private readonly caller: Caller;
  private readonly gather = gatherer<Waiter>((waiters) => this.waitTogether(waiters));

  constructor(caller: Caller) {
    this.caller = caller;
  }

  /** Resolves with nothing if the asker had better wait alone: it has no company, a problem, or little time left. */
  wait(workflowId: string, deadline: number, signal: AbortSignal | undefined): Promise<Workflow | undefined> {
    signal?.throwIfAborted();
    let leave: () => void;
    const closed = new Promise<Workflow | undefined>((resolve, reject) => {
      const waiter: Waiter = { workflowId, leavesAt: deadline - HOLD_MS, hasLeft: false, resolve, reject };
      leave = () => {
        waiter.hasLeft = true;
        waiter.onLeaving?.();
        reject(signal?.reason);
      };
      if (signal) setMaxListeners(0, signal);
      signal?.addEventListener('abort', leave);
      this.gather(waiter);
    });
    return signal ? closed.finally(() => signal.removeEventListener('abort', leave)) : closed;
  }

  private async waitTogether(all: Waiter[]): Promise<void> {
    const now = performance.now();
    const staying = all.filter(({ hasLeft, leavesAt }) => !hasLeft && leavesAt > now);
    const waiters = staying.length > 1 ? staying : [];
    if (waiters.length < all.length) for (const one of all) if (!waiters.includes(one)) one.resolve(undefined);
    if (waiters.length === 0) return;
    try {
      const results = await this.resultsOf(waiters);
      const running = waiters.filter(({ resolve }, index) => {
        const result = results[index];
        if (result?.status !== 204) resolve(result && 'workflow' in result ? result.workflow : undefined);
        return result?.status === 204;
      });
      // Each answer halves the company, or workflows that close one by one would each have all the others read again.
      const size = running.length < waiters.length ? Math.ceil(waiters.length / 2) : running.length;
      while (running.length > 0) void this.waitTogether(running.splice(0, size));
    } catch (error) {
      for (const { resolve, reject } of waiters) {
        if (hasGivenUp(error)) reject(error);
        else resolve(undefined);
      }
    }
  }

  private async resultsOf(waiters: Waiter[]): Promise<ResponseOf<'awaitWorkflows'>['results']> {
    const deserted = new AbortController();
    let staying = waiters.length;
    const onLeaving = (): void => {
      if (--staying === 0) deserted.abort();
    };
    for (const waiter of waiters) waiter.onLeaving = onLeaving;
    const body = { workflowIds: waiters.map(({ workflowId }) => workflowId), wait: `${HOLD_MS}ms` };
    return (await this.caller.call('awaitWorkflows', { body, holdMs: HOLD_MS, signal: deserted.signal })).results;
  }
}
