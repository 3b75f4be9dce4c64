import { expect, it } from 'vitest';
import { isKey, makeKey, splitKey, waitKey } from './keys.ts';

it.each([1, 119_209_288, 119_209_289, 119_209_290, 2 ** 30 + 1, 2 ** 40 - 1])(
  'a key of the sequence %i splits into its parts',
  (sequence) => {
    for (const [partition, serial] of [
      [0, 0],
      [35, 1],
      [63, 131_071],
    ]) {
      const instanceKey = makeKey(sequence, partition);
      const key = waitKey(instanceKey, serial);
      expect([BigInt(key), isKey(key)]).toEqual([BigInt(instanceKey) + BigInt(serial), true]);
      expect(splitKey(key)).toEqual({ partition, instanceKey, serial });
    }
  },
);
