import { Injectable } from '@nestjs/common';
import { Shutdown } from '../support/shutdown.ts';
import { Commits } from '../write-path/commits.ts';

export interface Watch {
  /** Resolves when the workflow may have closed since the last call, or after `ms`, or when no one waits any more. */
  next(ms: number): Promise<void>;
  stop(): void;
}

/** Wakes the requests that wait for a workflow to close. */
@Injectable()
export class Closings {
  private readonly watchers = new Map<string, Set<() => void>>();

  constructor(commits: Commits, shutdown: Shutdown) {
    commits.on('closed', (names) => this.wake(names));
    shutdown.signal.addEventListener('abort', () => this.wake([...this.watchers.keys()]));
  }

  /** By `workflowName`. */
  wake(names: string[]): void {
    for (const name of names) for (const wake of this.watchers.get(name) ?? []) wake();
  }

  watch(name: string, hangUp: AbortSignal): Watch {
    let wasWoken = false;
    let resume: (() => void) | undefined;
    const wake = (): void => {
      wasWoken = true;
      resume?.();
    };
    const watchers = this.watchers.get(name) ?? new Set();
    this.watchers.set(name, watchers.add(wake));
    hangUp.addEventListener('abort', wake);
    return {
      next: async (ms) => {
        let timer: NodeJS.Timeout | undefined;
        if (!wasWoken) await new Promise<void>((resolve) => (timer = setTimeout((resume = resolve), ms)));
        clearTimeout(timer);
        wasWoken = false;
      },
      stop: () => {
        watchers.delete(wake);
        if (watchers.size === 0) this.watchers.delete(name);
      },
    };
  }
}
