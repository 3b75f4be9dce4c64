import type { Run } from '../run.ts';
import { overload, type Overload } from './signature.ts';

const MASK = (1n << 64n) - 1n;

/** The finishing step of SplitMix64. */
function scramble(input: bigint): bigint {
  let bits = (input + 0x9e3779b97f4a7c15n) & MASK;
  bits = ((bits ^ (bits >> 30n)) * 0xbf58476d1ce4e5b9n) & MASK;
  bits = ((bits ^ (bits >> 27n)) * 0x94d049bb133111ebn) & MASK;
  return bits ^ (bits >> 31n);
}

/** 64 bits that depend only on the seed, the time and the number of earlier draws. They are no secret. */
function draw(run: Run): bigint {
  const source = `${run.draws++}/${run.environment.now}/${run.environment.seed ?? ''}`;
  run.spend(10 + source.length);
  let bits = 0n;
  for (let at = 0; at < source.length; at += 3) {
    const units = [0, 1, 2].reduce((packed, offset) => packed * 0x10000 + (source.charCodeAt(at + offset) || 0), 0);
    bits = scramble(bits ^ BigInt(units));
  }
  return bits;
}

function uuid(run: Run): string {
  const versioned = (draw(run) & ~0xf000n) | 0x4000n;
  const withVariant = (draw(run) >> 2n) | (1n << 63n);
  const digits = ((versioned << 64n) | withVariant).toString(16).padStart(32, '0');
  return digits.replace(/^(.{8})(.{4})(.{4})(.{4})/, '$1-$2-$3-$4-');
}

export const RANDOM_FUNCTIONS: Overload[] = [
  overload('random number', [], (run) => Number(draw(run) >> 11n) / 2 ** 53),
  overload('uuid', [], uuid),
];
