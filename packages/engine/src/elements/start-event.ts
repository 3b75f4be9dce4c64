import type { CatchEvent } from '@millrace/bpmn';
import type { Behaviour, Progression } from '../run/behaviour.ts';
import { mapsInto } from '../run/mappings.ts';
import { setLocal } from '../run/variables.ts';
import { partition } from '../state/records.ts';
import { valuesOf } from '../state/variables.ts';

export const startEvent: Behaviour<CatchEvent> = {
  /** Of the variables that triggered an event sub-process, those that it declares as its own stay in it. */
  work(run, activation, node): Progression {
    if (!activation.triggered || node.outputs.length > 0) return 'done';
    const scope = run.activation(activation.parent);
    const [own] = partition(valuesOf(run.state, activation), (name) => mapsInto(run.node(scope.elementId), name));
    setLocal(run, scope, own);
    return 'done';
  },
};
