import { expect, it } from 'vitest';
import { splitOf } from './shards.ts';

/** In the order of their hashes: 2, 0, 3, 5, 1, 4. */
const PARTITIONS = [-70, 900, -80, 3, 2000, 4].map((hash, partition) => ({ partition, hash }));

it('gives each partition a shard, and puts neighbours on different workers', () => {
  expect(splitOf(PARTITIONS, 6, [10, 11, 12])).toEqual({
    points: [-80, -70, 3, 4, 900],
    workers: [12, 10, 10, 12, 11, 11],
  });
});

it('shares out the partitions evenly over fewer shards, and those over the workers', () => {
  expect(splitOf(PARTITIONS, 4, [10, 11])).toEqual({ points: [-80, 3, 4], workers: [10, 10, 11, 11] });
});
