import type { BodyOf } from '@millrace/api';
import { MillraceError } from '../errors.ts';
import type { Caller } from '../http/caller.ts';
import { encodeJson } from '../http/encode-json.ts';
import { mayRetry } from '../http/retry.ts';

const MAX_PER_CALL = 100;
/** A larger result gains nothing from company, and could take the call past the server's limit. */
const MAX_SHARING_LENGTH = 4096;

interface Completion {
  key: string;
  json: string;
  settle: (outcome?: Promise<unknown>) => void;
}

/** Sends the completions that are ready in one turn of the event loop in one call. None waits for a later one. */
export class Completions {
  private readonly caller: Caller;
  private ready: Completion[] = [];

  constructor(caller: Caller) {
    this.caller = caller;
  }

  /** The result is encoded at once, so that later changes to its object do not count. */
  send(key: string, body: BodyOf<'completeJob'>): Promise<unknown> {
    const json = encodeJson(body);
    if (json.length > MAX_SHARING_LENGTH) return this.sendAlone(key, json);
    return new Promise((settle) => {
      if (this.ready.push({ key, json, settle }) === 1) setImmediate(() => this.flush());
    });
  }

  private flush(): void {
    const { ready } = this;
    this.ready = [];
    while (ready.length > 0) void this.sendTogether(ready.splice(0, MAX_PER_CALL));
  }

  private sendAlone(key: string, json: string): Promise<unknown> {
    return this.caller.call('completeJob', { id: key, json });
  }

  /** What is not recorded goes again by itself, to get its own retries and its own error. */
  private async sendTogether(batch: Completion[]): Promise<void> {
    let statuses: number[] = [];
    try {
      if (batch.length > 1) statuses = await this.statusesOf(batch);
    } catch (error) {
      const hasGivenUp = error instanceof MillraceError && mayRetry(error, 'harmless');
      if (hasGivenUp) return batch.forEach(({ settle }) => settle(Promise.reject(error)));
    }
    for (const [index, { key, json, settle }] of batch.entries()) {
      settle(statuses[index] === 200 ? undefined : this.sendAlone(key, json));
    }
  }

  private async statusesOf(batch: Completion[]): Promise<number[]> {
    const items = batch.map(({ key, json }) => `{"key":${JSON.stringify(key)},${json.slice(1)}`);
    const { results } = await this.caller.call('completeJobs', { json: `{"jobs":[${items.join(',')}]}` });
    return results.map(({ status }) => status);
  }
}
