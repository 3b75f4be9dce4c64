export class UsageError extends Error {}

function positive(name, text, isWhole) {
  const value = Number(text);
  if (Number.isFinite(value) && value > 0 && (!isWhole || Number.isInteger(value))) return value;
  throw new UsageError(`${name} takes ${isWhole ? 'whole ' : ''}numbers above 0, not ${JSON.stringify(text)}.`);
}

/** @returns {{ seconds: number, warmUpSeconds: number, runs: number, tasks: number, loans: number, instances: number, timers: number, minutes: number, levels: number[] | undefined }} */
export function readSettings(env) {
  return {
    seconds: positive('BENCH_SECONDS', env.BENCH_SECONDS ?? 5),
    // V8 needs this long to optimise the larger programs.
    warmUpSeconds: positive('BENCH_WARMUP_SECONDS', env.BENCH_WARMUP_SECONDS ?? 10),
    runs: positive('BENCH_RUNS', env.BENCH_RUNS ?? 3, true),
    tasks: positive('BENCH_TASKS', env.BENCH_TASKS ?? 100_000, true),
    loans: positive('BENCH_LOANS', env.BENCH_LOANS ?? 24_000, true),
    instances: positive('BENCH_INSTANCES', env.BENCH_INSTANCES ?? 1_000_000, true),
    timers: positive('BENCH_TIMERS', env.BENCH_TIMERS ?? 100_000, true),
    minutes: positive('BENCH_MINUTES', env.BENCH_MINUTES ?? 20),
    levels: env.BENCH_LEVELS?.split(',').map((level) => positive('BENCH_LEVELS', level, true)),
  };
}
