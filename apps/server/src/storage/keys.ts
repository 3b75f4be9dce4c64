// A key is 40 bits of sequence, 6 bits of partition and 17 bits of serial, written in decimal. An instance's own serial
// is 0, so the key of a job, task, timer or incident names its instance and its partition without a look-up.

export const PARTITIONS = 64;
const SERIAL_BITS = 17n;
const SEQUENCE_SHIFT = 23n;
const SERIAL_MASK = (1n << SERIAL_BITS) - 1n;

export interface KeyParts {
  partition: number;
  instanceKey: string;
  serial: number;
}

export const makeKey = (sequence: number, partition: number): string =>
  String((BigInt(sequence) << SEQUENCE_SHIFT) | (BigInt(partition) << SERIAL_BITS));

/** A key of up to this many digits is exact as a number, which is much quicker than a BigInt. */
const SHORT = 15;
const SERIALS = 2 ** Number(SERIAL_BITS);

export const waitKey = (instanceKey: string, serial: number): string =>
  String(instanceKey.length <= SHORT ? Number(instanceKey) + serial : BigInt(instanceKey) + BigInt(serial));

export const lastKeyOf = (instanceKey: string): string => String(BigInt(instanceKey) | SERIAL_MASK);

export const isKey = (text: string): boolean =>
  /^[1-9]\d{0,18}$/.test(text) && (text.length <= SHORT || BigInt(text) < 1n << 63n);

export function splitKey(key: string): KeyParts {
  const number = Number(key);
  if (key.length <= SHORT && number >= 0) {
    const serial = number % SERIALS;
    return { partition: Math.floor(number / SERIALS) % PARTITIONS, instanceKey: String(number - serial), serial };
  }
  const bits = BigInt(key);
  return {
    partition: Number((bits >> SERIAL_BITS) % BigInt(PARTITIONS)),
    instanceKey: String(bits & ~SERIAL_MASK),
    serial: Number(bits & SERIAL_MASK),
  };
}

export const compareKeys = (one: string, other: string): number =>
  one.length - other.length || Number(one > other) - Number(one < other);
