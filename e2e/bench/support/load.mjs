import { setTimeout } from 'node:timers/promises';
import { startMeter } from './cpu.mjs';

const TICK_MS = 2;

let lastRef = 0;

/** By nearest rank. NaN for no values. */
export function percentile(values, share) {
  return values.toSorted((a, b) => a - b)[Math.ceil(values.length * share) - 1] ?? NaN;
}

export const median = (values) => percentile(values, 0.5);

/**
 * Keeps `concurrency` instances in flight until `isOver()`, and then lets them end.
 * @param {(ref: number) => Promise<unknown>} run Resolves when the instance with this unique number has ended.
 * @returns {Promise<{ endedAt: number, ms: number }[]>} In the order of ending.
 */
export async function closedLoop(run, concurrency, isOver) {
  const instances = [];
  const oneAfterAnother = async () => {
    do {
      const startedAt = performance.now();
      await run(++lastRef);
      const endedAt = performance.now();
      instances.push({ endedAt, ms: endedAt - startedAt });
    } while (!isOver());
  };
  await Promise.all(Array.from({ length: concurrency }, oneAfterAnother));
  return instances;
}

/** A closed loop of a given length. Time and CPU cover all of it, the drain included. */
export async function measure({ run, concurrency, seconds, pids }) {
  const readMeter = startMeter(pids);
  const deadline = performance.now() + seconds * 1000;
  const instances = await closedLoop(run, concurrency, () => performance.now() >= deadline);
  const used = readMeter();
  return {
    ...used,
    concurrency,
    instances: instances.length,
    perSecond: (instances.length / used.elapsedMs) * 1000,
    medianMs: median(instances.map(({ ms }) => ms)),
  };
}

/**
 * Begins `perSecond` instances a second until `isOver()`, however long they take, and then lets them end. An instance's
 * time counts from when it should have begun, so a driver that stalls hides nothing.
 * @param {(ended: { endedAt: number, ms: number }) => void} onEnd Hears of each for which `run` did not give `false`.
 */
export async function openLoop(run, perSecond, isOver, onEnd) {
  const from = performance.now();
  let [begun, inFlight, failure] = [0, 0, undefined];
  const begin = async (dueAt) => {
    inFlight++;
    try {
      if ((await run(++lastRef)) !== false) onEnd({ endedAt: performance.now(), ms: performance.now() - dueAt });
    } catch (error) {
      failure ??= error;
    }
    inFlight--;
  };
  for (; !failure && !isOver(); await setTimeout(TICK_MS)) {
    const due = ((performance.now() - from) * perSecond) / 1000;
    for (; begun < due; begun++) void begin(from + (begun * 1000) / perSecond);
  }
  const isDraining = () => !failure && inFlight > 0;
  while (isDraining()) await setTimeout(TICK_MS);
  if (failure) throw failure;
}
