import * as draw from '@millrace/engine/diagrams';
import { catching, element, end, flows, gateway, on, sequence, start, tag } from '@millrace/engine/diagrams';
import type { Dice } from '@millrace/engine/dice';

export const JOB_TYPE = 'work';
export const NOTICE = 'notice';
export const TICKS = 3;

/** A process, and what it needs from its client to get to its end. */
export interface Plan {
  id: string;
  /** A name for each message that it, or a process that it calls, waits for. */
  messages: string[];
  /** The same for those that are sent to the workflow. */
  signals: string[];
}

/** The faults must never use up a job's attempts. */
const RETRY = tag('millrace:retry', { maxAttempts: 1000, initialInterval: '50ms', maxInterval: '200ms' });

const job = (id: string, options: draw.Options = {}): string =>
  draw.job(id, { ...options, type: JOB_TYPE, extensions: RETRY + (options.extensions ?? '') });

const inLine = (id: string, ...steps: string[]): string => sequence(start(`${id}Start`), ...steps, end(`${id}End`));
const scope = (id: string, content: string): string => element('subProcess', id, {}, content);

/** Draws processes from the steps that cross a commit, a node or a partition. The engine's simulation has all others. */
export class Drawing {
  readonly processes: string[] = [
    draw.processOf(NOTICE, sequence(start('noticed', on.message(NOTICE)), job('read'), end('filed'))),
    draw.processOf('tick', sequence(start('ticked', on.timer(`R${TICKS}/PT1S`, 'Cycle')), end('counted'))),
  ];
  private count = 0;

  constructor(private readonly dice: Dice) {}

  plan(): Plan {
    const plan = { id: `process${++this.count}`, messages: [], signals: [] };
    const steps = this.dice.several(2, 4, () => this.step(plan, 0, true));
    this.processes.push(draw.processOf(plan.id, inLine(plan.id, ...steps)));
    return plan;
  }

  private step(plan: Plan, depth: number, isInRoot: boolean): string {
    const id = `step${++this.count}`;
    const timer = (): string => on.timer(`${this.dice.pick([5, 20, 100, 400, 1200])}ms`);
    // Two waits for one name, so that a message which is delivered twice has somewhere to go.
    const twoOf = (names: string[]): string => {
      names.push(id, id);
      return scope(id, inLine(id, catching(`${id}First`, on.message(id)), catching(`${id}Second`, on.message(id))));
    };
    const simple = [
      () => job(id),
      () => job(id, { each: { count: '3' } }),
      () => catching(id, timer()),
      () => twoOf(plan.messages),
      () => twoOf(isInRoot ? plan.signals : plan.messages),
      () => {
        const charge = job(`${id}Effect`, { extensions: tag('millrace:effect') });
        return scope(id, inLine(id, charge) + draw.undoneBy(`${id}Effect`, job(`${id}EffectUndo`)));
      },
      () => {
        const late = sequence(draw.boundary(`${id}Late`, `${id}Job`, timer()), end(`${id}GivenUp`));
        return scope(id, inLine(id, job(`${id}Job`)) + late);
      },
    ];
    const call = (): string => {
      const steps = this.dice.several(1, 2, () => this.step(plan, depth + 1, false));
      this.processes.push(draw.processOf(`${id}Child`, inLine(id, ...steps)));
      return draw.call(id, `${id}Child`);
    };
    const fork = (): string => {
      const branch = (side: string): string =>
        scope(id + side, inLine(id + side, this.step(plan, depth + 1, isInRoot))) +
        flows(`${id}Fork ${id}${side} ${id}Join`);
      const opening = sequence(start(`${id}Start`), gateway('parallel', `${id}Fork`));
      const closing = sequence(gateway('parallel', `${id}Join`), end(`${id}End`));
      return scope(id, opening + branch('Left') + branch('Right') + closing);
    };
    return this.dice.pick(depth < 2 ? [...simple, call, call, fork] : simple)();
  }
}
