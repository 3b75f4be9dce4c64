import { createHash } from 'node:crypto';

// These hashes are stored, and decide where rows live. They never change.

export const digestOf = (...parts: (string | number)[]): Buffer =>
  createHash('sha256').update(JSON.stringify(parts)).digest();

/** A hash that fits a `bigint` column. */
export const shortHashOf = (...parts: (string | number)[]): string => String(digestOf(...parts).readBigInt64BE());

export const checksumOf = (content: Uint8Array | string): Buffer => createHash('sha256').update(content).digest();
