// Preloaded into a node, it gives the process clocks that are wrong.
const aheadMs = Number(process.env.WALL_AHEAD_MS);
const pace = Number(process.env.MONOTONIC_PACE);

const [wall, monotonic] = [Date.now, performance.now.bind(performance)];
const now = () => wall() + aheadMs;

globalThis.Date = new Proxy(Object.assign(Date, { now }), {
  construct: (target, args, newTarget) => Reflect.construct(target, args.length > 0 ? args : [now()], newTarget),
});
performance.now = () => monotonic() * pace;
