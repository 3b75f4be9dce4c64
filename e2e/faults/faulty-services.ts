import { createFakeServices, type Effect } from '../../processes/order-fulfilment/fake-services.ts';
import type { Services } from '../../processes/order-fulfilment/services.ts';

export const FAULTS = ['fails', 'losesReply', 'hangs', 'answersLate', 'actsLate'] as const;
export type Fault = (typeof FAULTS)[number];

export interface Call {
  name: keyof Services;
  orderId: string;
  key: string;
  /** Which call of this operation it is for this order, from 1. */
  nth: number;
}

/** The example's fake services, on a network that does to each call what `choose` says. */
export function faultyServices(choose: (call: Call) => Fault | undefined | Promise<Fault | undefined>) {
  const books: Effect[] = [];
  const calls: (Call & { fault: Fault | undefined })[] = [];
  const counts = new Map<string, number>();
  /** The calls that hang, each until it is released. */
  const hung = new Set<{ key: string; release: () => void }>();

  const hang = (key: string) =>
    new Promise<void>((resolve) => {
      const call = { key, release };
      function release() {
        hung.delete(call);
        resolve();
      }
      hung.add(call);
    });

  async function pass(name: keyof Services, orderId: string, key: string, act: () => Promise<unknown>) {
    const nth = (counts.get(`${orderId} ${name}`) ?? 0) + 1;
    counts.set(`${orderId} ${name}`, nth);
    const fault = await choose({ name, orderId, key, nth });
    calls.push({ name, orderId, key, nth, fault });
    if (fault === 'hangs' || fault === 'actsLate') await hang(key);
    const answer = fault === 'fails' || fault === 'hangs' ? undefined : await act();
    if (fault === 'answersLate') await hang(key);
    // The caller cannot tell from this whether the service acted.
    else if (fault) throw new Error('The connection was reset.');
    return answer;
  }

  const services = new Proxy(
    createFakeServices((effect) => books.push(effect)),
    {
      get: (fakes, name: keyof Services) => (request: { orderId: string }, key: string) =>
        pass(name, request.orderId, key, () => fakes[name](request as never, key)),
    },
  );
  return { services, books, calls, hung, releaseAll: () => hung.forEach(({ release }) => release()) };
}
