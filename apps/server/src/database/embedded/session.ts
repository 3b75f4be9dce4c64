import { Worker } from 'node:worker_threads';
import { EmbeddedStoppedError } from './errors.ts';

export type ThreadReport =
  | { type: 'ready' }
  | { type: 'answered'; answer: Uint8Array; bytesWritten: number }
  | { type: 'failed'; reason: string };

export interface SessionListener {
  onWritten(bytes: number): void;
  onStopped(error: EmbeddedStoppedError): void;
}

/** PostgreSQL checks only the stack that WebAssembly keeps in memory; the thread's own must not run out first. */
const STACK_SIZE_MB = 64;

interface Waiter {
  resolve(answer: Buffer): void;
  reject(error: Error): void;
}

/** The one PostgreSQL session that PGlite has, in a thread of its own. Requests are answered in order. */
export class Session {
  readonly ready: Promise<unknown>;
  private readonly thread: Worker;
  private readonly exited: Promise<void>;
  private readonly waiters: Waiter[] = [];
  private stopped: EmbeddedStoppedError | undefined;

  constructor(
    clusterDir: string,
    private readonly listener: SessionListener,
  ) {
    this.ready = this.nextAnswer();
    this.thread = new Worker(new URL('./postgres-thread.mjs', import.meta.url), {
      workerData: { clusterDir },
      resourceLimits: { stackSizeMb: STACK_SIZE_MB },
      // Flags meant for the main script, such as --input-type, would keep the thread from starting.
      execArgv: [],
      // With an environment of its own, it still obeys NODE_OPTIONS.
      env: { ...process.env },
    });
    this.thread.on('message', (report: ThreadReport) => this.receive(report));
    this.thread.on('error', (error: Error) => this.stop(error.message));
    this.exited = new Promise((resolve) => {
      this.thread.once('exit', () => {
        this.stop('its thread ended');
        resolve();
      });
    });
  }

  /** Sends whole protocol messages, and resolves with all that PostgreSQL said to them. */
  exchange(request: Buffer): Promise<Buffer> {
    if (this.stopped) return Promise.reject(this.stopped);
    const bytes = new Uint8Array(request);
    this.thread.postMessage(bytes, [bytes.buffer]);
    return this.nextAnswer();
  }

  /** Shuts down cleanly, after the requests already sent. Once it resolves, nothing writes to the folder. */
  close(): Promise<void> {
    this.thread.postMessage('close');
    return this.exited;
  }

  private nextAnswer(): Promise<Buffer> {
    return new Promise((resolve, reject) => this.waiters.push({ resolve, reject }));
  }

  private receive(report: ThreadReport): void {
    switch (report.type) {
      case 'ready':
        return this.waiters.shift()?.resolve(Buffer.alloc(0));
      case 'answered': {
        const { buffer, byteOffset, byteLength } = report.answer;
        if (report.bytesWritten > 0) this.listener.onWritten(report.bytesWritten);
        return this.waiters.shift()?.resolve(Buffer.from(buffer, byteOffset, byteLength));
      }
      case 'failed':
        return this.stop(report.reason);
    }
  }

  private stop(reason: string): void {
    if (this.stopped) return;
    this.stopped = new EmbeddedStoppedError(reason);
    this.listener.onStopped(this.stopped);
    for (const waiter of this.waiters.splice(0)) waiter.reject(this.stopped);
  }
}
