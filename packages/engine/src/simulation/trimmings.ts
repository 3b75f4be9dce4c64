import { on, tag, type Options } from '../spec-support/diagram.ts';
import type { Dice } from './dice.ts';

// Random diagrams read four variables, which the driver changes: `ok` makes expressions fail while it is false, `go` is
// what conditions wait for, `way` picks branches, and `key` correlates messages.

export const ERRORS = ['E1', 'E2'];
export const ESCALATIONS = ['X1', 'X2'];
/** Repeating events have names of their own, which nothing in a diagram throws, so that every run is finite. */
export const NAMES = { once: ['a', 'b'], repeating: ['again'] };

/** The settings and event definitions that random elements get. */
export class Trimmings {
  private readonly dice: Dice;

  constructor(dice: Dice) {
    this.dice = dice;
  }

  /** Now and then, an expression that fails while `ok` is false. */
  fragile(source: string): string {
    return this.dice.oneIn(4) ? `assert(${source}, ok)` : source;
  }

  condition(): string {
    return this.fragile(this.dice.pick(['way = 0', 'way = 1', 'way != 2', 'true', 'false']));
  }

  listeners(): Options {
    const types = (): string[] => this.dice.several(1, 2, () => `=${this.fragile('"listen"')}`);
    return { ...(this.dice.oneIn(12) && { before: types() }), ...(this.dice.oneIn(12) && { after: types() }) };
  }

  mappings(): Options {
    const { dice } = this;
    const mapping = (): Record<string, string> => ({
      [dice.pick(['result', 'blob', 'nested.field'])]: this.fragile(
        dice.pick(['result', 'blob', 'item', 'results[1]']),
      ),
    });
    return {
      ...this.listeners(),
      ...(dice.oneIn(4) && { inputs: mapping() }),
      ...(dice.oneIn(4) && { outputs: mapping() }),
    };
  }

  /** Time-outs and an effect, for a job. */
  safeguards(): string {
    const { dice } = this;
    const sometimes = (value: string): string | undefined => (dice.oneIn(3) ? value : undefined);
    const timeouts = {
      scheduleToStart: sometimes('40m'),
      startToClose: sometimes('20m'),
      scheduleToClose: sometimes('90m'),
    };
    const role = dice.pick([undefined, undefined, 'compensable', 'pivot', 'retryable']);
    const effect = { role, statusJobType: sometimes('status'), keyRetention: sometimes('25m') };
    return (
      (dice.oneIn(4) ? tag('millrace:timeouts', timeouts) : '') + (dice.oneIn(2) ? tag('millrace:effect', effect) : '')
    );
  }

  parentClose(): string {
    return this.dice.oneIn(4) ? tag('millrace:child', { parentClose: this.dice.pick(['cancel', 'detach']) }) : '';
  }

  repetition(wide: boolean): Options {
    const { dice } = this;
    if (!dice.oneIn(4)) return {};
    if (dice.oneIn(4)) return { loop: { while: this.fragile('loopCounter < 2'), testBefore: dice.oneIn(2), max: 3 } };
    const size = wide && dice.oneIn(8) ? 34 : dice.below(4);
    const each = {
      ...(dice.oneIn(3)
        ? { count: this.fragile(`${size}`) }
        : { of: this.fragile(JSON.stringify([...Array(size).keys()])) }),
      sequential: dice.oneIn(3),
      ...(dice.oneIn(2) && { into: 'results', element: this.fragile('result') }),
      ...(dice.oneIn(4) && {
        until: this.fragile(dice.pick(['numberOfCompletedInstances >= 2', 'count(results) = 9'])),
      }),
      ...(dice.oneIn(5) && { max: 2 }),
    };
    return { each };
  }

  /** A handler sees old values, so a condition in it could wait for ever. */
  private trigger(repeats: boolean, conditions: boolean): string {
    const { dice } = this;
    const name = dice.pick(repeats ? NAMES.repeating : NAMES.once);
    const timer =
      repeats && dice.oneIn(2) ? on.timer('R2/PT20M', 'Cycle') : on.timer(`=${this.fragile(`"PT${dice.below(3)}H"`)}`);
    return dice.pick([
      on.message(name),
      on.signal(name),
      timer,
      ...(conditions ? [on.condition(this.fragile('go'))] : []),
    ]);
  }

  /** One trigger, or several. */
  awaited(repeats: boolean, conditions: boolean): { definition: string; options: Options } {
    const triggers = new Set(this.dice.several(1, this.dice.oneIn(5) ? 3 : 1, () => this.trigger(repeats, conditions)));
    const attributes = { parallelMultiple: (triggers.size > 1 && this.dice.oneIn(2)) || undefined };
    return { definition: [...triggers].join(''), options: { ...this.mappings(), attributes } };
  }

  /** What a boundary event or an event sub-process reacts to. */
  watched(): { definition: string; interrupts: boolean; options: Options } {
    const { dice } = this;
    if (dice.oneIn(3))
      return {
        definition: on.error(dice.pick([undefined, 'Timeout', ...ERRORS])),
        interrupts: true,
        options: this.mappings(),
      };
    const interrupts = dice.oneIn(2);
    if (dice.oneIn(4))
      return { definition: on.escalation(dice.pick([undefined, ...ESCALATIONS])), interrupts, options: {} };
    return { ...this.awaited(!interrupts, true), interrupts };
  }
}
