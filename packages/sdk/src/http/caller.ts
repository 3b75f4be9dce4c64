import { randomUUID } from 'node:crypto';
import type { BodyOf, QueryOf, ResponseOf, ProgramRouteName } from '@millrace/api';
import { invalidArgument, type MillraceError } from '../errors.ts';
import { isHeaderToken, type Settings } from '../settings.ts';
import type { Connection, HttpReply, HttpRequest } from './connection.ts';
import { encodeJson } from './encode-json.ts';
import { endpoints } from './endpoints.ts';
import { EPOCH_HEADER } from './epoch.ts';
import { Nodes } from './nodes.ts';
import { parseObject, refusal, STALE_EPOCH, staleAnswer, unreachable } from './replies.ts';
import { backOffMs, blamesNode, isSafeToRepeat, mayRetry, pause, retryAfterMs } from './retry.ts';

export interface CallOptions {
  /** Gives up the call, which rejects with the signal's reason. The server may still have acted. */
  signal?: AbortSignal;
}

export interface MutationOptions extends CallOptions {
  /** Defaults to a new random one. Pass your own to make a call safe to repeat after your program restarts. */
  idempotencyKey?: string;
}

export interface Call<Name extends ProgramRouteName> extends MutationOptions {
  /** Fills the path's placeholder. */
  id?: string;
  body?: BodyOf<Name>;
  /** In place of `body`, one that is already encoded. */
  json?: string;
  query?: QueryOf<Name>;
  /** How long the server may hold the answer on purpose. */
  holdMs?: number;
  /** Replaces the client's time-out. */
  timeoutMs?: number;
  /** Like `signal`, but an answer that the server has already sent is still returned. */
  withdraw?: AbortSignal;
  /** Hears of each failure that will be retried. */
  onRetry?: (error: MillraceError) => void;
}

function segment(what: string, value: unknown): string {
  // A proxy would resolve dots, and so send the call elsewhere.
  if (typeof value === 'string' && !/^\.{0,2}$|\p{Surrogate}/u.test(value)) return encodeURIComponent(value);
  throw invalidArgument(`The ${what} must be text that can be part of a URL, but it is ${JSON.stringify(value)}.`);
}

export function idempotencyKeyOf({ idempotencyKey }: MutationOptions): string {
  if (idempotencyKey == null) return randomUUID();
  if (isHeaderToken(idempotencyKey)) return idempotencyKey;
  throw invalidArgument('An idempotencyKey must be printable ASCII, and not empty.');
}

function queryString(query: unknown): string {
  const given = Object.entries(query ?? {}).filter(([, value]) => value != null);
  return given.length ? `?${new URLSearchParams(given).toString()}` : '';
}

/** Turns a call into a request, and sends that until it is answered, for as long as that is safe and allowed. */
export class Caller {
  private readonly settings: Settings;
  private readonly nodes: Nodes;
  private readonly namespacePrefix: string;

  constructor(settings: Settings) {
    this.settings = settings;
    this.nodes = new Nodes(settings.urls);
    this.namespacePrefix = `/v1/namespaces/${segment('namespace', settings.namespace)}`;
  }

  call<Name extends ProgramRouteName>(name: Name, call: Call<Name>): Promise<ResponseOf<Name>> {
    return this.exchange(name, call, ({ text }) => parseObject(text) as ResponseOf<Name> | undefined);
  }

  /** The file's bytes as they arrive. Reading them throws if the connection breaks before the end. */
  download<Name extends ProgramRouteName>(name: Name, call: Call<Name>): Promise<AsyncIterable<Uint8Array>> {
    return this.exchange(name, call, ({ file }) => file, true);
  }

  private async exchange<Name extends ProgramRouteName, Answer>(
    name: Name,
    call: Call<Name>,
    answerIn: (reply: HttpReply) => Answer | undefined,
    wantsFile = false,
  ): Promise<Answer> {
    const request = this.prepare(name, call);
    request.wantsFile = wantsFile;
    const { nodes } = this;
    const { repeat } = endpoints[name];
    const stop = call.signal ?? call.withdraw;
    let deadline: number | undefined;
    /** The nodes that have failed the call since its last pause. */
    let failed: Set<Connection> | undefined;
    /** One of them may recover, even if the last, with its expired certificate, will not. */
    let isWorthWaiting = false;
    let lastRefusal: string | undefined;

    for (let pauses = 0; ;) {
      stop?.throwIfAborted();
      const node = nodes.choose(failed);
      if (nodes.epoch) request.headers[EPOCH_HEADER] = nodes.epoch;
      let reply: HttpReply | undefined;
      let error: MillraceError;
      try {
        reply = await node.send(request);
        const isCurrent = nodes.accepts(node, reply);
        const answer = isCurrent && reply.status < 300 ? answerIn(reply) : undefined;
        if (answer) return answer;
        reply.file?.destroy();
        error = refusal(reply, node.origin);
        if (!isCurrent && error.code !== STALE_EPOCH) error = staleAnswer(node.origin);
        lastRefusal = `${node.origin} gave ${error.code}: ${error.detail}`;
      } catch (cause) {
        stop?.throwIfAborted();
        error = unreachable(cause, node.origin, nodes.count, lastRefusal);
      }

      deadline ??= performance.now() + this.settings.retryForMs;
      if (blamesNode(error)) {
        nodes.leave(node);
        if (!isSafeToRepeat(error, repeat)) throw error;
        failed = (failed ?? new Set()).add(node);
        isWorthWaiting ||= mayRetry(error, repeat);
        if (failed.size < nodes.count) continue;
      } else {
        isWorthWaiting = mayRetry(error, repeat);
      }
      const leftMs = deadline - performance.now();
      const askedMs = retryAfterMs(reply?.retryAfter, Date.now());
      if (askedMs >= leftMs || !isWorthWaiting) throw error;
      call.onRetry?.(error);
      await pause(Math.min(leftMs, askedMs + backOffMs(++pauses)), stop);
      failed = undefined;
      lastRefusal = undefined;
      isWorthWaiting = false;
    }
  }

  private prepare<Name extends ProgramRouteName>(name: Name, call: Call<Name>): HttpRequest {
    const { method, path, global, repeat } = endpoints[name];
    const headers: Record<string, string> = { authorization: `Bearer ${this.settings.apiKey}` };
    if (repeat === 'key') headers['idempotency-key'] = idempotencyKeyOf(call);
    if (method === 'POST') headers['content-type'] = 'application/json';
    return {
      method,
      path:
        (global ? '/v1' : this.namespacePrefix) +
        path.replace(/\{(\w+)\}/, (_placeholder, what: string) => segment(what, call.id)) +
        queryString(call.query),
      headers,
      body: method === 'POST' ? (call.json ?? encodeJson(call.body ?? {})) : undefined,
      timeoutMs: (call.timeoutMs ?? this.settings.requestTimeoutMs) + (call.holdMs ?? 0),
      isHeld: Boolean(call.holdMs),
      signal: call.signal,
      withdraw: call.withdraw,
    };
  }
}
