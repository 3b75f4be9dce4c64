import { hash } from 'node:crypto';

// These hashes are stored, and decide where rows live. They never change.

export const hexDigestOf = (...parts: (string | number)[]): string => hash('sha256', JSON.stringify(parts));

export const digestOf = (...parts: (string | number)[]): Buffer => Buffer.from(hexDigestOf(...parts), 'hex');

/** A hash that fits a `bigint` column. */
export const shortHashOf = (...parts: (string | number)[]): string =>
  String(BigInt.asIntN(64, BigInt(`0x${hexDigestOf(...parts).slice(0, 16)}`)));

export const checksumOf = (content: Uint8Array | string): Buffer => Buffer.from(hash('sha256', content), 'hex');
