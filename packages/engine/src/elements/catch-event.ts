import { arm, type Catcher } from '../run/arming.ts';
import type { Behaviour, Progression } from '../run/behaviour.ts';

/** An intermediate catch event, or a receive task. */
export const catchEvent: Behaviour<Catcher> = {
  work(run, activation, node): Progression {
    if (activation.triggered || node.triggers.length === 0) return 'done';
    arm(run, activation, [node]);
    return 'waiting';
  },
};
