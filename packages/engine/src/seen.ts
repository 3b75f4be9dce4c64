import { FACTS_NAME, type Process } from '@millrace/bpmn';
import type { Json } from '@millrace/feel';
import { DEFAULT_LIMITS } from './limits.ts';
import { Reading } from './run/reading.ts';
import { readVariable } from './run/results.ts';
import type { Activation } from './state/activation.ts';
import { factsAt } from './state/facts.ts';
import type { InstanceState } from './state/instance.ts';

/** What an expression at this activation gets for a name. */
export function valueSeen(process: Process, state: InstanceState, from: Activation, name: string): Json | undefined {
  if (name === FACTS_NAME) return factsAt(state, from);
  return readVariable(Object.assign(new Reading(process, state), { context: { limits: DEFAULT_LIMITS } }), from, name);
}
