import { randomUUID } from 'node:crypto';
import type { BodyOf, QueryOf, ResponseOf, ProgramRouteName } from '@millrace/api';
import { invalidArgument, type MillraceError } from '../errors.ts';
import { isHeaderToken, type Settings } from '../settings.ts';
import { Connection, type HttpReply, type HttpRequest } from './connection.ts';
import { encodeJson } from './encode-json.ts';
import { endpoints } from './endpoints.ts';
import { parseObject, refusal, unreachable } from './replies.ts';
import { backOffMs, mayRetry, pause, retryAfterMs } from './retry.ts';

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
  private readonly connection: Connection;
  private readonly globalPrefix: string;
  private readonly namespacePrefix: string;

  constructor(settings: Settings) {
    this.settings = settings;
    this.connection = new Connection(settings.url);
    this.globalPrefix = `${settings.url.pathname.replace(/\/+$/, '')}/v1`;
    this.namespacePrefix = `${this.globalPrefix}/namespaces/${segment('namespace', settings.namespace)}`;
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
    const { origin } = this.settings.url;
    const stop = call.signal ?? call.withdraw;
    let deadline: number | undefined;

    for (let failures = 1; ; failures++) {
      stop?.throwIfAborted();
      let reply: HttpReply | undefined;
      let error: MillraceError;
      try {
        reply = await this.connection.send(request);
        const answer = reply.status < 300 ? answerIn(reply) : undefined;
        if (answer) return answer;
        error = refusal(reply, origin);
      } catch (cause) {
        stop?.throwIfAborted();
        error = unreachable(cause, origin);
      }

      deadline ??= performance.now() + this.settings.retryForMs;
      const leftMs = deadline - performance.now();
      const askedMs = retryAfterMs(reply?.retryAfter, Date.now());
      if (askedMs >= leftMs || !mayRetry(error, endpoints[name].repeat)) throw error;
      call.onRetry?.(error);
      await pause(Math.min(leftMs, askedMs + backOffMs(failures)), stop);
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
        (global ? this.globalPrefix : this.namespacePrefix) +
        path.replace(/\{(\w+)\}/, (_placeholder, what: string) => segment(what, call.id)) +
        queryString(call.query),
      headers,
      body: method === 'POST' ? (call.json ?? encodeJson(call.body ?? {})) : undefined,
      timeoutMs: (call.timeoutMs ?? this.settings.requestTimeoutMs) + (call.holdMs ?? 0),
      signal: call.signal,
      withdraw: call.withdraw,
    };
  }
}
