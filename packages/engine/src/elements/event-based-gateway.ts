import type { Gateway } from '@millrace/bpmn';
import { arm, isCatcher } from '../run/arming.ts';
import type { Behaviour, Progression } from '../run/behaviour.ts';

/** The gateway waits for the events behind it. `firing.ts` sends the token to the first that happens. */
export const eventBasedGateway: Behaviour<Gateway> = {
  work(run, activation, node): Progression {
    const events = node.outgoing.map(({ targetId }) => run.node(targetId)).filter(isCatcher);
    arm(run, activation, events);
    return events.length > 0 ? 'waiting' : 'done';
  },
};
