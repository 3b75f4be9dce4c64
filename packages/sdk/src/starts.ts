import type { ResponseOf, Started, StartRequest } from '@millrace/api';
import { MillraceError } from './errors.ts';
import { idempotencyKeyOf, type Caller, type MutationOptions } from './http/caller.ts';
import { encodeJson } from './http/encode-json.ts';
import { gatherer, hasGivenUp, MAX_SHARING_LENGTH } from './http/together.ts';

interface Start {
  json: string;
  idempotencyKey: string;
  resolve(this: void, started: Started | Promise<Started>): void;
  reject(this: void, error: unknown): void;
}

/** Sends the starts of one turn of the event loop, or those made during the last call, in one call. */
export class Starts {
  private readonly caller: Caller;
  private readonly gather = gatherer<Start>((starts) => this.sendTogether(starts), 1);

  constructor(caller: Caller) {
    this.caller = caller;
  }

  /** The body is encoded at once, so that later changes to its object do not count. */
  send(body: StartRequest, options: MutationOptions = {}): Promise<Started> {
    return new Promise((resolve, reject) => {
      const start = { json: encodeJson(body ?? {}), idempotencyKey: idempotencyKeyOf(options), resolve, reject };
      // A key in the body is a mistake that a call with others would not refuse. Nor can that be given up for one of them.
      const isApart = body?.['idempotencyKey' as keyof StartRequest] !== undefined || options.signal;
      if (isApart || start.json.length > MAX_SHARING_LENGTH) this.sendAlone(start, options.signal);
      else this.gather(start);
    });
  }

  private sendAlone({ json, idempotencyKey, resolve }: Start, signal?: AbortSignal): void {
    resolve(this.caller.call('startWorkflow', { json, idempotencyKey, signal }));
  }

  /** One that gets no final answer goes again by itself, under the same key, to get its own retries and its own error. */
  private async sendTogether(starts: Start[]): Promise<void> {
    let results: ResponseOf<'startWorkflows'>['results'] = [];
    try {
      if (starts.length > 1) results = await this.resultsOf(starts);
    } catch (error) {
      if (hasGivenUp(error)) return starts.forEach(({ reject }) => reject(error));
    }
    for (const [index, start] of starts.entries()) {
      const result = results[index];
      if (result && 'workflow' in result) start.resolve(result.workflow);
      else if (result && result.status < 429) start.reject(new MillraceError(result));
      else this.sendAlone(start);
    }
  }

  private async resultsOf(starts: Start[]): Promise<ResponseOf<'startWorkflows'>['results']> {
    const items = starts.map(
      ({ json, idempotencyKey }) => `{"idempotencyKey":${JSON.stringify(idempotencyKey)},${json.slice(1)}`,
    );
    return (await this.caller.call('startWorkflows', { json: `{"workflows":[${items.join(',')}]}` })).results;
  }
}
