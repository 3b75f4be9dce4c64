import { randomBytes, scrypt, timingSafeEqual } from 'node:crypto';
import { invalid } from '../http/api-error.ts';

interface Cost {
  /** The logarithm of scrypt's N. */
  ln: number;
  r: number;
  p: number;
}

/** 32 MiB for each hash. A stored hash names its own cost, so this can be raised. */
const COST: Cost = { ln: 15, r: 8, p: 3 };
const PREFIX = `$scrypt$ln=${COST.ln},r=${COST.r},p=${COST.p}$`;
const STORED = /^\$scrypt\$ln=(\d+),r=(\d+),p=(\d+)\$([\w-]+)\$([\w-]{43})$/;
const KEY_BYTES = 32;

const SHORTEST = 12;
const FEWEST_KINDS = 5;

function derive(password: string, salt: Buffer, { ln, r, p }: Cost): Promise<Buffer> {
  const options = { N: 2 ** ln, r, p, maxmem: 256 * r * (2 ** ln + p) };
  return new Promise((resolve, reject) => {
    // Keyboards differ in how they compose the same letter.
    scrypt(password.normalize('NFKC'), salt, KEY_BYTES, options, (error, key) =>
      error ? reject(error) : resolve(key),
    );
  });
}

export async function hashPassword(password: string): Promise<string> {
  const salt = randomBytes(16);
  return `${PREFIX}${salt.toString('base64url')}$${(await derive(password, salt, COST)).toString('base64url')}`;
}

/** It takes as long when there is nothing to compare with, so the time does not tell who has an account. */
export async function isPassword(password: string, stored: string | null | undefined): Promise<boolean> {
  const [, ln, r, p, salt, key] = STORED.exec(stored ?? '') ?? [];
  if (salt === undefined || key === undefined) return hashPassword(password).then(() => false);
  const cost = { ln: Number(ln), r: Number(r), p: Number(p) };
  return timingSafeEqual(await derive(password, Buffer.from(salt, 'base64url'), cost), Buffer.from(key, 'base64url'));
}

export const isOutdated = (stored: string): boolean => !stored.startsWith(PREFIX);

function weaknessOf(password: string, username: string): string | undefined {
  const characters = Array.from(password);
  if (characters.length < SHORTEST) return `has fewer than ${SHORTEST} characters`;
  if (new Set(characters).size < FEWEST_KINDS) return 'only repeats a few characters';
  return password.toLowerCase() === username ? 'is the username' : undefined;
}

export function checkStrength(password: string, username: string): void {
  const weakness = weaknessOf(password, username);
  if (weakness) throw invalid('WEAK_PASSWORD', `The password ${weakness}. A few unrelated words make a good one.`);
}
