import { isIPv6 } from 'node:net';
import { Injectable } from '@nestjs/common';
import { Database } from '../database/database.ts';
import { statement } from '../database/sql.ts';
import { Throttled } from '../http/api-error.ts';
import { Limits } from '../limits.ts';
import { digestOf } from '../storage/hashes.ts';
import { milliseconds } from './accounts.sql.ts';
import { HashingTurns } from './hashing-turns.ts';
import { isPassword } from './passwords.ts';

export interface Attempt {
  namespace: string;
  username: string;
  address: string;
}

const COUNT = statement<{ failures: number; seconds: number }>(`
  INSERT INTO sign_in_failure AS f (subject, failures, resets_at) VALUES ($1, 1, now() + ${milliseconds('$2')})
  ON CONFLICT (subject) DO UPDATE SET
    failures = CASE WHEN f.resets_at > now() THEN f.failures + 1 ELSE 1 END,
    resets_at = CASE WHEN f.resets_at > now() THEN f.resets_at ELSE excluded.resets_at END
  RETURNING failures, ceil(extract(epoch FROM resets_at - now()))::integer AS seconds`);

const TAKE_BACK = statement('UPDATE sign_in_failure SET failures = failures - 1 WHERE subject = $1 AND failures > 0');
const FORGET = statement('DELETE FROM sign_in_failure WHERE subject = $1');

/** Whoever has one IPv6 address has its whole /64. */
export function networkOf(address: string): string {
  const plain = address.replace(/^::ffff:(?=.*\.)|%.*$/gi, '');
  if (!isIPv6(plain)) return plain;
  const [head = [], tail = []] = new URL(`http://[${plain}]`).hostname
    .slice(1, -1)
    .split('::')
    .map((half) => half.split(':').filter(Boolean));
  const zeros = Array.from({ length: 8 - head.length - tail.length }, () => '0');
  return [...head, ...zeros, ...tail].slice(0, 4).join(':');
}

function tooMany(seconds: number): Throttled {
  const minutes = Math.ceil(seconds / 60);
  const wait = minutes === 1 ? 'a minute' : `${minutes} minutes`;
  const detail = `There were too many wrong passwords. Try again in ${wait}, or ask an administrator for a sign-in link.`;
  return new Throttled('TOO_MANY_ATTEMPTS', detail, seconds);
}

/** Always locked in this order. */
function subjectsOf({ namespace, username, address }: Attempt): [address: Buffer, account: Buffer, both: Buffer] {
  const network = networkOf(address);
  return [digestOf(network), digestOf(namespace, username), digestOf(namespace, username, network)];
}

/**
 * Counts wrong passwords in the database, so for all nodes together, and whether or not the account exists. One address
 * runs out of guesses at an account before the account does, so it alone cannot keep the owner out.
 */
@Injectable()
export class Throttle {
  constructor(
    private readonly database: Database,
    private readonly turns: HashingTurns,
    private readonly limits: Limits,
  ) {}

  /** Counts first and takes it back if the password is right, so that guesses sent together cannot all slip through. */
  check(attempt: Attempt, password: string, stored: string | null | undefined): Promise<boolean> {
    const [address, account, both] = subjectsOf(attempt);
    return this.turns.take(async () => {
      await this.count([address, account, both]);
      if (!(await isPassword(password, stored))) return false;
      await this.database.transaction((sql) =>
        Promise.all([sql.run(TAKE_BACK, address), sql.run(TAKE_BACK, account), sql.run(FORGET, both)]),
      );
      return true;
    });
  }

  /** Guesses at an old password say nothing about the new one. */
  forgive(attempt: Attempt): Promise<unknown> {
    const [, account, both] = subjectsOf(attempt);
    return this.database.transaction((sql) => Promise.all([sql.run(FORGET, account), sql.run(FORGET, both)]));
  }

  private count(subjects: Buffer[]): Promise<void> {
    const { addressFailures, accountFailures, signInFailures, signInWindowMs } = this.limits;
    const allowed = [addressFailures, accountFailures, signInFailures];
    return this.database.transaction(async (sql) => {
      const counts = await Promise.all(subjects.map((subject) => sql.run(COUNT, subject, signInWindowMs)));
      const spent = counts.flat().filter(({ failures }, index) => failures > (allowed[index] ?? 0));
      // This rolls the counts back: an attempt that was refused is no guess.
      if (spent.length > 0) throw tooMany(Math.max(...spent.map(({ seconds }) => seconds)));
    });
  }
}
