import { randomBytes } from 'node:crypto';
import { checksumOf } from '../storage/hashes.ts';

/** For a session or a link. It is 256 random bits, so a plain hash keeps it safe. */
export function newToken(): { token: string; hash: Buffer } {
  const token = randomBytes(32).toString('base64url');
  return { token, hash: checksumOf(token) };
}
