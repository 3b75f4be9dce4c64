import type { Expression } from '@millrace/feel';
import { quote, shorten } from '../quote.ts';
import { nothing } from '../read/expressions.ts';
import type { Source } from '../read/source.ts';
import { eachNode, isProcessStart, type Rule, triggersOf } from './rule.ts';
import { checkTimer, LINT_TIME } from './timers.ts';

/** Ample for a name or a time, and small enough that a file full of costly expressions is still checked quickly. */
const BUDGET = 2000;

/** A process's start events are armed on deployment, when there is no instance and so no variable. */
export const startValues: Rule = eachNode((node, source, draft) => {
  if (!isProcessStart(node, draft)) return;
  for (const trigger of triggersOf(node)) {
    const value = trigger.kind === 'timer' ? trigger.value : 'name' in trigger ? trigger.name : undefined;
    if (typeof value !== 'object' || value === nothing()) continue;
    const text = evaluateAlone(source, value);
    if (text !== undefined && trigger.kind === 'timer') checkTimer(source, trigger.form, text);
  }
});

function evaluateAlone(source: Source, expression: Expression): string | undefined {
  const needed: string[] = [];
  const variable = (name: string): undefined => void needed.push(name);
  const result = expression.evaluate({ variable, now: LINT_TIME, budget: BUDGET });
  if (needed[0] === undefined && result.ok && typeof result.value === 'string' && result.value !== '') {
    return result.value;
  }

  const written = quote(`=${expression.source}`);
  if (needed[0] === undefined) {
    const cause = result.ok ? 'does not give a text or a time' : `fails (${shorten(result.message, 200)})`;
    source.report('INVALID_VALUE', `has ${written}, which ${cause}. Write the name or the time itself.`);
  } else {
    const cause = `has ${written}, which needs the variable ${quote(needed[0])} before any instance exists.`;
    source.report('START_NEEDS_VARIABLES', `${cause} Write the name or the time itself.`);
  }
  return undefined;
}
