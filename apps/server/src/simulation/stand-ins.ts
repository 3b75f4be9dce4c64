// What a simulated server gets in place of the real world. All other code in the process still gets the real thing.
import crypto from 'node:crypto';
import http from 'node:http';
import { syncBuiltinESMExports } from 'node:module';
import type { Duplex } from 'node:stream';
import timers from 'node:timers/promises';
import pg from 'pg';
import { running, type Machine } from './machine.ts';

type Restore = () => void;

class VirtualTimer {
  /** Raised whenever it is set anew or cleared, so that the ringing which was asked for before is ignored. */
  private setting = 0;

  constructor(
    private readonly machine: Machine,
    private readonly delayMs: number | 'immediate',
    private readonly ring: () => void,
  ) {
    this.refresh();
  }

  refresh(): this {
    const { machine, delayMs } = this;
    const setting = ++this.setting;
    const ring = (): unknown => setting === this.setting && this.ring();
    if (delayMs === 'immediate') machine.soon(ring);
    else machine.at(machine.timeline.now + (delayMs >= 1 && delayMs < 2 ** 31 ? delayMs : 1), ring);
    return this;
  }

  clear(): void {
    this.setting++;
  }

  ref(): this {
    return this;
  }

  unref(): this {
    return this;
  }
}

function replace<Args extends unknown[], Self>(
  owner: object,
  name: string,
  make: (real: (this: Self, ...args: Args) => unknown) => (this: Self, ...args: Args) => unknown,
): Restore {
  const own = Object.getOwnPropertyDescriptor(owner, name);
  Object.defineProperty(owner, name, { value: make(Reflect.get(owner, name)), configurable: true, writable: true });
  return () => {
    if (own) Object.defineProperty(owner, name, own);
    else Reflect.deleteProperty(owner, name);
  };
}

function standIn<Args extends unknown[]>(
  owner: object,
  name: string,
  simulated: (machine: Machine, ...args: Args) => unknown,
): Restore {
  return replace<Args, unknown>(
    owner,
    name,
    (real) =>
      function (...args) {
        const machine = running.getStore();
        return machine ? simulated(machine, ...args) : real.apply(this, args);
      },
  );
}

/** Lets `prepare` see the object whose method a machine calls, and then calls it. */
function before<Self>(owner: object, name: string, prepare: (machine: Machine, self: Self) => void): Restore {
  return replace<unknown[], Self>(
    owner,
    name,
    (real) =>
      function (...args) {
        const machine = running.getStore();
        if (machine) prepare(machine, this);
        return real.apply(this, args);
      },
  );
}

type Callback = (...args: unknown[]) => void;

function pause(
  machine: Machine,
  delayMs: number | 'immediate',
  value: unknown,
  signal?: AbortSignal,
): Promise<unknown> {
  return new Promise((resolve, reject) => {
    const abort = (): void => reject(new DOMException('The operation was aborted', 'AbortError'));
    if (signal?.aborted) abort();
    signal?.addEventListener('abort', abort);
    new VirtualTimer(machine, delayMs, () => {
      signal?.removeEventListener('abort', abort);
      resolve(value);
    });
  });
}

const time = (): Restore[] => [
  standIn(Date, 'now', (machine) => machine.wallClock),
  standIn(performance, 'now', (machine) => machine.monotonicClock),
  standIn(
    globalThis,
    'setTimeout',
    (machine, ring: Callback, delayMs: number, ...args: unknown[]) =>
      new VirtualTimer(machine, delayMs, () => ring(...args)),
  ),
  standIn(
    globalThis,
    'setImmediate',
    (machine, ring: Callback, ...args: unknown[]) => new VirtualTimer(machine, 'immediate', () => ring(...args)),
  ),
  standIn(globalThis, 'setInterval', (machine, ring: Callback, delayMs: number) => {
    const timer: VirtualTimer = new VirtualTimer(machine, delayMs, () => {
      timer.refresh();
      ring();
    });
    return timer;
  }),
  ...['clearTimeout', 'clearImmediate', 'clearInterval'].map((name) =>
    replace<[unknown], void>(
      globalThis,
      name,
      (real) => (timer) => (timer instanceof VirtualTimer ? timer.clear() : real(timer)),
    ),
  ),
  standIn(timers, 'setTimeout', (machine, delayMs: number, value: unknown, options?: { signal?: AbortSignal }) =>
    pause(machine, delayMs, value, options?.signal),
  ),
  standIn(timers, 'setImmediate', (machine, value: unknown) => pause(machine, 'immediate', value)),
  standIn(AbortSignal, 'timeout', (machine, delayMs: number) => {
    const controller = new AbortController();
    new VirtualTimer(machine, delayMs, () => controller.abort(new DOMException('It timed out', 'TimeoutError')));
    return controller.signal;
  }),
];

const bytes = ({ secrets }: Machine, length: number): Buffer =>
  Buffer.from(Array.from({ length }, () => secrets.below(256)));

const chance = (random: () => number): Restore[] => [
  standIn(Math, 'random', (machine) => (machine.isUp ? machine.chance.below(2 ** 32) / 2 ** 32 : random())),
  standIn(crypto, 'randomBytes', bytes),
  standIn(crypto, 'randomInt', ({ secrets }, first: number, second?: number) =>
    second === undefined ? secrets.below(first) : first + secrets.below(second - first),
  ),
  standIn(crypto, 'randomUUID', (machine) =>
    bytes(machine, 16)
      .toString('hex')
      .replace(/(.{8})(.{4}).(.{3}).(.{3})/, '$1-$2-4$3-8$4-'),
  ),
];

const output = (): Restore[] =>
  [process.stdout, process.stderr].map((stream) =>
    standIn(stream, 'write', (machine, text: unknown) => Boolean((machine.log += String(text)))),
  );

/** `connect` gives the socket of a machine's new connection to the database. */
export function standInForTheWorld(connect: (machine: Machine) => Duplex): Restore {
  const restores = [
    ...time(),
    ...chance(Math.random),
    ...output(),
    before<{ stream: Duplex }>(pg.Connection.prototype, 'connect', (machine, self) => (self.stream = connect(machine))),
    before<http.Server>(http.Server.prototype, 'listen', (machine, self) => (machine.http = self)),
  ];
  syncBuiltinESMExports();
  return () => {
    for (const restore of restores) restore();
    syncBuiltinESMExports();
    running.disable();
  };
}
