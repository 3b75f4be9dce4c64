import { Injectable } from '@nestjs/common';
import { Shutdown } from '../support/shutdown.ts';
import { Commits, type Closing } from '../write-path/commits.ts';

export interface Watch {
  /** Resolves with what may have closed since the last call: as soon as there is any, after `ms`, or when no one waits. */
  next(ms: number): Promise<Map<string, Closing>>;
  stop(): void;
}

/** Wakes the requests that wait for a workflow to close. */
@Injectable()
export class Closings {
  /** By `workflowName`. */
  private readonly watchers = new Map<string, Set<(closing: Closing) => void>>();

  constructor(commits: Commits, shutdown: Shutdown) {
    commits.on('closed', (closings) => this.wake(closings));
    shutdown.signal.addEventListener('abort', () => this.lookAgain());
  }

  lookAgain(): void {
    this.wake([...this.watchers.keys()].map((name) => ({ name })));
  }

  wake(closings: Closing[]): void {
    for (const closing of closings) for (const wake of this.watchers.get(closing.name) ?? []) wake(closing);
  }

  watch(names: string[], hangUp: AbortSignal): Watch {
    let news = new Map<string, Closing>();
    let resume: (() => void) | undefined;
    const wake = (closing: Closing): void => {
      news.set(closing.name, closing);
      resume?.();
    };
    for (const name of names) this.watchers.set(name, (this.watchers.get(name) ?? new Set()).add(wake));
    hangUp.addEventListener('abort', () => wake({ name: '' }));
    return {
      next: async (ms) => {
        let timer: NodeJS.Timeout | undefined;
        if (news.size === 0) await new Promise<void>((resolve) => (timer = setTimeout((resume = resolve), ms)));
        clearTimeout(timer);
        const told = news;
        news = new Map();
        return told;
      },
      stop: () => {
        for (const name of names) {
          const watchers = this.watchers.get(name);
          if (watchers?.delete(wake) && watchers.size === 0) this.watchers.delete(name);
        }
      },
    };
  }
}
