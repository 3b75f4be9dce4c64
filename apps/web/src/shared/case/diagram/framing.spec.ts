import { expect, it } from 'vitest';
import { frame } from './framing.ts';

const screen = { width: 360, height: 240 };
const long = { x: 100, y: 100, width: 3000, height: 80 };
const stepAt = (x: number) => ({ x, y: 100, width: 100, height: 80 });

it('centres a small drawing at its own size', () => {
  expect(frame(stepAt(100), screen, stepAt(100))).toEqual({ x: -30, y: 20, ...screen });
});

it('centres the step, at a readable size, in a drawing that is too long', () => {
  const { x, width } = frame(long, screen, stepAt(1500));

  expect(width).toBe(500);
  expect(x + width / 2).toBe(1550);
});

it('shows no empty space beyond either end', () => {
  expect(frame(long, screen, stepAt(100)).x).toBe(76);
  expect(frame(long, screen, stepAt(3000)).x).toBe(3124 - 500);
});

it('shows everything if there is no step to show', () => {
  expect(frame(long, screen)).toMatchObject({ x: 76, width: 3048 });
});
