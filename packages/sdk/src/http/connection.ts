import { setMaxListeners } from 'node:events';
import http from 'node:http';
import https from 'node:https';
import { urlToHttpOptions } from 'node:url';

export interface HttpRequest {
  method: string;
  path: string;
  headers: Record<string, string>;
  body?: string;
  timeoutMs: number;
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
  text: string;
  file?: AsyncIterable<Uint8Array>;
}

/** How long the server has to close its side after we have closed ours. */
const WITHDRAWAL_MS = 5000;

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

/** Kept-alive sockets to one server. Idle ones do not keep the process running. */
export class Connection {
  private readonly transport: typeof http | typeof https;
  private readonly target: http.RequestOptions;

  constructor(url: URL) {
    const { hostname, port } = urlToHttpOptions(url);
    this.transport = url.protocol === 'https:' ? https : http;
    this.target = { hostname, port, agent: new this.transport.Agent({ keepAlive: true, maxFreeSockets: 1024 }) };
  }

  /** One try. It rejects with the system's error if no whole answer arrives. */
  send({ method, path, headers, body, timeoutMs, wantsFile, signal, withdraw }: HttpRequest): Promise<HttpReply> {
    return new Promise((resolve, reject) => {
      const { hostname, port, agent } = this.target;
      const request = this.transport.request({ hostname, port, agent, method, path, headers, timeout: timeoutMs });
      request.on('error', reject);
      request.on('timeout', () => {
        request.destroy(Object.assign(new Error(`silent for ${timeoutMs} ms`), { code: 'ETIMEDOUT' }));
      });
      request.on('response', (response) => {
        const chunks: Buffer[] = [];
        response.on('error', reject);
        if (wantsFile && response.statusCode === 200 && response.headers['content-disposition']) {
          resolve({ status: 200, retryAfter: undefined, text: '', file: response });
          return;
        }
        response.on('data', (chunk: Buffer) => chunks.push(chunk));
        response.on('end', () => {
          const text = Buffer.concat(chunks).toString();
          resolve({ status: response.statusCode ?? 0, retryAfter: response.headers['retry-after'], text });
        });
      });
      whileOpen(request, signal, () => request.destroy());
      whileOpen(request, withdraw, () => halfClose(request));
      request.end(body);
    });
  }
}
