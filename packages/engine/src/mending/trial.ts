import { Run } from '../run/run.ts';
import type { InstanceState } from '../state/instance.ts';

/**
 * The same run on a copy of the state. A command that may have to refuse after its first event is tried on this first,
 * because a refusal must leave the state as it was.
 */
export function trialOf({ process, state, context, behaviours }: Run): Run {
  const head = JSON.parse(JSON.stringify({ ...state, parts: {} })) as InstanceState;
  return new Run(process, { ...head, parts: { ...state.parts } }, { ...context, observe: undefined }, behaviours);
}
