import { expect, it } from 'vitest';
import { HashingTurns } from './hashing-turns.ts';

it('runs two at once, lets a hundred wait, refuses more, and loses no turn to a failure', async () => {
  const turns = new HashingTurns();
  let [running, most] = [0, 0];
  const work = async (): Promise<never> => {
    most = Math.max(most, ++running);
    await new Promise(setImmediate);
    running--;
    throw new Error('failed');
  };

  const taken = Array.from({ length: 103 }, () => turns.take(work).catch((error) => error.code ?? error.message));

  expect(await Promise.all(taken)).toEqual([...Array.from({ length: 102 }, () => 'failed'), 'OVERLOADED']);
  expect(most).toBe(2);
  expect(await turns.take(() => Promise.resolve('free'))).toBe('free');
});
