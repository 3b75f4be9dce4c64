/**
 * Seeded property tests.
 *
 *     it('reads what was written', () => forSeeds(500, (dice) => { … }));
 */
import { Dice } from '@millrace/engine/dice';

export type { Dice };

/** Checks a property with each seed. A failure says how to run its seed alone. */
export async function forSeeds(count: number, check: (dice: Dice) => unknown): Promise<void> {
  const first = Number(process.env.FIRST_SEED ?? 1);
  for (let seed = first; seed < first + Number(process.env.SEEDS ?? count); seed++) {
    try {
      await check(new Dice(seed));
    } catch (error) {
      if (error instanceof Error) error.message = `With FIRST_SEED=${seed} SEEDS=1: ${error.message}`;
      throw error;
    }
  }
}

/** What means something to some parser, or is easily damaged on the way. */
const AWKWARD = [
  ...Array.from('\'"\\`<>&%_$#:;,.-+=!?*/|()[]{}@~ \t\n\r0179eETZaé€😀\u0085\u00a0\u2028\ufeff'),
  '__proto__',
  'constructor',
  'null',
  'true',
  'NOW',
  ']]>',
  '--',
  '$1',
  "$'",
  '\\u0000',
  '1e999',
  ': ',
  ' #',
];

export const anyText = (dice: Dice): string => dice.several(0, 6, () => dice.pick(AWKWARD)).join('');

export const digits = (dice: Dice, least: number, most: number): string =>
  dice.several(least, most, () => dice.below(10)).join('');

export type Json = null | boolean | number | string | Json[] | { [name: string]: Json };

export function anyObject(dice: Dice, depth = 3): { [name: string]: Json } {
  return Object.fromEntries(dice.several(0, 4, () => [anyText(dice), anyJson(dice, depth - 1)]));
}

export function anyJson(dice: Dice, depth = 3): Json {
  const scalars = [
    () => dice.pick([null, true, false]),
    () => dice.pick([0, Number.MAX_SAFE_INTEGER, -Number.MAX_SAFE_INTEGER, 1e21, -1.5e300, 5e-324]),
    () => (dice.below(2_000_000) - 1_000_000) / 10 ** dice.below(9),
    () => anyText(dice),
  ];
  const nested = [() => anyObject(dice, depth), () => dice.several(0, 4, () => anyJson(dice, depth - 1))];
  return dice.pick<() => Json>(depth > 0 ? [...scalars, ...nested, ...nested] : scalars)();
}

/** Makes a few slips in a text: cuts, repeats, stray characters, and pieces of `vocabulary` in the wrong place. */
export function spoil(dice: Dice, original: string, vocabulary: string[] = []): string {
  let text = original;
  for (let slips = 1 + dice.below(3); slips > 0; slips--) {
    const from = dice.below(text.length + 1);
    const to = from + dice.pick([0, 0, 1, 1, 3, 12]);
    const piece = dice.pick([
      '',
      text.slice(from, to).repeat(dice.pick([2, 30])),
      dice.pick([...AWKWARD, '\0', '\ud83d']),
      dice.pick([...vocabulary, digits(dice, 1, 25)]),
    ]);
    text = dice.oneIn(20) ? text.slice(0, from) : text.slice(0, from) + piece + text.slice(to);
  }
  return text;
}

/** Gives the result, or else the refusal. An error of any other kind fails the test, and names the input. */
export function readOrRefuse<Result, Refusal>(
  input: unknown,
  kind: new (...args: never[]) => Refusal,
  read: () => Result,
): Result | Refusal {
  try {
    return read();
  } catch (error) {
    if (error instanceof kind) return error;
    throw new Error(`${JSON.stringify(input)} is neither read nor refused: ${String(error)}`, { cause: error });
  }
}
