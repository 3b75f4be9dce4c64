import type { BodyOf, LeasedJob } from '@millrace/api';
import type { Caller } from '../http/caller.ts';
import { encodeJson } from '../http/encode-json.ts';
import { gatherer, hasGivenUp, MAX_SHARING_LENGTH } from '../http/together.ts';
import { withSharedValues } from './shared-values.ts';

interface Completion {
  key: string;
  json: string;
  settle: (outcome?: Promise<unknown>) => void;
}

/** Fills the slots that completions free, in the same call. */
export interface Refill {
  /** Nothing once the worker is stopping, or while it has too many jobs in hand. */
  requestFor(slots: number): BodyOf<'completeJobs'>['next'];
  take(jobs: LeasedJob[]): void;
}

/** Sends the completions that are ready together in one call, which also fetches the next jobs. */
export class Completions {
  private readonly caller: Caller;
  private readonly refill: Refill;
  private readonly gather = gatherer<Completion>((batch) => this.sendTogether(batch), 2);

  constructor(caller: Caller, refill: Refill) {
    this.caller = caller;
    this.refill = refill;
  }

  /** The result is encoded at once, so that later changes to its object do not count. */
  send(key: string, body: BodyOf<'completeJob'>): Promise<unknown> {
    const json = encodeJson(body);
    if (json.length > MAX_SHARING_LENGTH) return this.sendAlone(key, json);
    return new Promise((settle) => this.gather({ key, json, settle }));
  }

  private sendAlone(key: string, json: string): Promise<unknown> {
    return this.caller.call('completeJob', { id: key, json });
  }

  /** What is not recorded goes again by itself, to get its own retries and its own error. */
  private async sendTogether(batch: Completion[]): Promise<void> {
    let statuses: number[] = [];
    try {
      statuses = await this.statusesOf(batch);
    } catch (error) {
      if (hasGivenUp(error)) return batch.forEach(({ settle }) => settle(Promise.reject(error)));
    }
    for (const [index, { key, json, settle }] of batch.entries()) {
      settle(statuses[index] === 200 ? undefined : this.sendAlone(key, json));
    }
  }

  private async statusesOf(batch: Completion[]): Promise<number[]> {
    const items = batch.map(({ key, json }) => `{"key":${JSON.stringify(key)},${json.slice(1)}`);
    const next = this.refill.requestFor(batch.length);
    const json = `{"jobs":[${items.join(',')}]${next ? `,"next":${JSON.stringify(next)}` : ''}}`;
    const { results, jobs = [], sharedValues } = await this.caller.call('completeJobs', { json });
    this.refill.take(withSharedValues({ jobs, sharedValues }));
    return results.map(({ status }) => status);
  }
}
