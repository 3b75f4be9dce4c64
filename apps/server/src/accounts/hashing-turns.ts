import { Injectable } from '@nestjs/common';
import { overloaded } from '../http/api-error.ts';

/** Half of Node's thread pool, which files and name look-ups need too. */
const AT_ONCE = 2;
const MOST_WAITING = 100;

/** Bounds the memory and the threads that a rush of sign-ins can take from the rest of the server. */
@Injectable()
export class HashingTurns {
  private running = 0;
  private readonly waiting: (() => void)[] = [];

  async take<Result>(work: () => Promise<Result>): Promise<Result> {
    if (this.running < AT_ONCE) this.running++;
    else if (this.waiting.length < MOST_WAITING) await new Promise<void>((resolve) => this.waiting.push(resolve));
    else throw overloaded();
    try {
      return await work();
    } finally {
      const next = this.waiting.shift();
      if (next) next();
      else this.running--;
    }
  }
}
