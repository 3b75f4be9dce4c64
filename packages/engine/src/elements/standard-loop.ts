import type { StandardLoop } from '@millrace/bpmn';
import { progressOf } from '../evolve/loops.ts';
import type { Progression } from '../run/behaviour.ts';
import { Evaluator } from '../run/expressions.ts';
import { begin, open } from '../run/lifecycle.ts';
import { at, type Run } from '../run/run.ts';
import { setLocal } from '../run/variables.ts';
import type { Activation } from '../state/activation.ts';

export function planStandardLoop(run: Run, body: Activation): void {
  run.emit({ type: 'IterationsPlanned', ...at(body) });
}

function goesRound(
  run: Run,
  body: Activation,
  { testBefore, condition, maximum }: StandardLoop,
  done: number,
): boolean {
  if (maximum !== undefined && done >= maximum) return false;
  if (done === 0 && !(testBefore && condition)) return true;
  if (!condition) return maximum !== undefined;
  const evaluator = new Evaluator(run, body, (name) => (name === 'loopCounter' ? done : undefined));
  return evaluator.boolean(condition, `the loop condition of "${body.elementId}"`);
}

export function settleStandardLoop(run: Run, body: Activation, loop: StandardLoop): Progression {
  if (body.children.length > 0) return 'waiting';
  if (!goesRound(run, body, loop, progressOf(run.state, body.id).started)) return 'done';
  const iteration = open(run, body, run.node(body.elementId));
  setLocal(run, iteration, { loopCounter: iteration.visit });
  begin(run, iteration);
  return 'waiting';
}
