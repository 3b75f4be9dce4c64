import { must } from '../../support/collections.ts';

export interface Hashed {
  partition: number;
  /** What Citus places its rows by. */
  hash: number;
}

export interface Split {
  /** The last hash of every shard but the last. */
  points: number[];
  /** The worker of each shard. */
  workers: number[];
}

/**
 * Citus's own shards are equal ranges of hashes, which would leave some with several partitions and many with none.
 * These have equal numbers of partitions. They are dealt out by their lowest, so that neighbours, which a namespace is
 * given, lie on different workers.
 */
export function splitOf(partitions: Hashed[], shardCount: number, workers: number[]): Split {
  const byHash = partitions.toSorted((one, other) => one.hash - other.hash);
  const start = (shard: number): number => Math.floor((shard * byHash.length) / shardCount);
  const shards = Array.from({ length: shardCount }, (_, shard) => byHash.slice(start(shard), start(shard + 1)));
  const lowest = shards.map((shard) => Math.min(...shard.map(({ partition }) => partition)));
  const dealt = lowest.toSorted((one, other) => one - other);
  return {
    points: shards.slice(0, -1).map((shard) => must(shard.at(-1), 'partition in a shard').hash),
    workers: lowest.map((partition) => must(workers[dealt.indexOf(partition) % workers.length], 'worker')),
  };
}
