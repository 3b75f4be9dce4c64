import { setMaxListeners } from 'node:events';
import http from 'node:http';
import https from 'node:https';
import type { Readable } from 'node:stream';
import { urlToHttpOptions } from 'node:url';
import { EPOCH_HEADER } from './epoch.ts';

export interface HttpRequest {
  method: string;
  /** Under the path of the node's address. */
  path: string;
  headers: Record<string, string>;
  body?: string;
  timeoutMs: number;
  /** The server holds the answer on purpose, so its silence says nothing. */
  isHeld?: boolean;
  /** An answer that is a file is handed over as it arrives. */
  wantsFile?: boolean;
  /** Drops the request, and any answer that is on its way. */
  signal?: AbortSignal;
  /** Tells the server that we no longer wait, but still reads an answer that it has already sent. */
  withdraw?: AbortSignal;
}

export interface HttpReply {
  status: number;
  retryAfter: string | undefined;
  epoch: string | undefined;
  text: string;
  file?: Readable;
}

/** How long the server has to close its side after we have closed ours. */
const WITHDRAWAL_MS = 5000;
/** Where there is another node to go to. A machine that is gone does not refuse a connection: it says nothing. */
const CONNECT_MS = 4000;

export const NOT_CONNECTED = 'ECONNTIMEOUT';

const failure = (message: string, code: string): Error => Object.assign(new Error(message), { code });

function limitConnecting(request: http.ClientRequest): void {
  request.once('socket', (socket) => {
    if (!socket.connecting) return;
    const giveUp = (): void => void request.destroy(failure(`no connection in ${CONNECT_MS} ms`, NOT_CONNECTED));
    const timer = setTimeout(giveUp, CONNECT_MS);
    const stop = (): void => clearTimeout(timer);
    socket.once('connect', stop);
    request.once('close', stop);
  });
}

/** Closes only the sending half of the connection. */
function halfClose(request: http.ClientRequest): void {
  const { socket } = request;
  if (!socket || socket.connecting) {
    request.destroy();
    return;
  }
  socket.end();
  socket.setTimeout(WITHDRAWAL_MS);
}

function whileOpen(request: http.ClientRequest, signal: AbortSignal | undefined, onAbort: () => void): void {
  if (!signal) return;
  // One signal may stand for any number of calls at once, which Node would report as a leak.
  setMaxListeners(0, signal);
  signal.addEventListener('abort', onAbort);
  request.once('close', () => signal.removeEventListener('abort', onAbort));
}

/** Kept-alive sockets to one node. Idle ones do not keep the process running. */
export class Connection {
  readonly origin: string;
  private readonly prefix: string;
  private readonly isOneOfSeveral: boolean;
  private readonly transport: typeof http | typeof https;
  private readonly target: http.RequestOptions;
  private readonly held = new Set<http.ClientRequest>();
  private answers = 0;

  constructor(url: URL, isOneOfSeveral: boolean) {
    const { hostname, port } = urlToHttpOptions(url);
    this.origin = url.origin;
    this.prefix = url.pathname.replace(/\/+$/, '');
    this.isOneOfSeveral = isOneOfSeveral;
    this.transport = url.protocol === 'https:' ? https : http;
    this.target = { hostname, port, agent: new this.transport.Agent({ keepAlive: true, maxFreeSockets: 1024 }) };
  }

  /** One try. It rejects with the system's error if no whole answer arrives. */
  send({
    method,
    path,
    headers,
    body,
    timeoutMs,
    isHeld,
    wantsFile,
    signal,
    withdraw,
  }: HttpRequest): Promise<HttpReply> {
    return new Promise((resolve, reject) => {
      const { hostname, port, agent } = this.target;
      const options = { hostname, port, agent, method, path: this.prefix + path, headers, timeout: timeoutMs };
      const request = this.transport.request(options);
      request.on('error', reject);
      request.on('timeout', () => request.destroy(failure(`silent for ${timeoutMs} ms`, 'ETIMEDOUT')));
      request.on('response', (response) => {
        this.answers++;
        const { statusCode: status = 0, headers: received } = response;
        const [retryAfter, epoch] = [received['retry-after'], received[EPOCH_HEADER]?.toString()];
        const chunks: Buffer[] = [];
        response.on('error', reject);
        if (wantsFile && status === 200 && received['content-disposition']) {
          resolve({ status, retryAfter, epoch, text: '', file: response });
          return;
        }
        response.on('data', (chunk: Buffer) => chunks.push(chunk));
        response.on('end', () => resolve({ status, retryAfter, epoch, text: Buffer.concat(chunks).toString() }));
      });
      if (this.isOneOfSeveral) this.watch(request, isHeld);
      whileOpen(request, signal, () => request.destroy());
      whileOpen(request, withdraw, () => halfClose(request));
      request.end(body);
    });
  }

  /** Ends the long polls, so that they are made again on another node. */
  withdrawHeld(): void {
    for (const request of this.held) halfClose(request);
    this.held.clear();
  }

  private watch(request: http.ClientRequest, isHeld = false): void {
    limitConnecting(request);
    if (isHeld) {
      this.held.add(request);
      const forget = (): void => void this.held.delete(request);
      request.once('response', forget).once('close', forget);
      return;
    }
    const answersBefore = this.answers;
    // A node that has answered nothing in all that time is frozen or cut off.
    request.once('timeout', () => {
      if (this.answers === answersBefore) this.withdrawHeld();
    });
  }
}
