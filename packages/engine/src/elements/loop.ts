import type { Activity } from '@millrace/bpmn';
import type { Behaviour, Progression } from '../run/behaviour.ts';
import { must } from '../state/records.ts';
import { finishIteration, planMultiInstance, settleMultiInstance } from './multi-instance.ts';
import { planStandardLoop, settleStandardLoop } from './standard-loop.ts';

/** The body around an activity's iterations. */
export const loop: Behaviour<Activity> = {
  work(run, body, node): Progression {
    if (node.loop?.kind === 'multiInstance') planMultiInstance(run, body, node.loop);
    else planStandardLoop(run, body);
    run.settleLater(body.id);
    return 'waiting';
  },

  settle(run, body, node): Progression {
    // One of its iterations is a transaction that is being cancelled.
    if (body.interrupted) return 'waiting';
    const characteristics = must(node.loop, 'loop on the activity');
    return characteristics.kind === 'multiInstance'
      ? settleMultiInstance(run, body, characteristics)
      : settleStandardLoop(run, body, characteristics);
  },

  childLeaving(run, body, node, iteration): void {
    if (node.loop?.kind === 'multiInstance') finishIteration(run, body, node.loop, iteration);
  },
};
