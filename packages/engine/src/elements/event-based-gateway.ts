import type { Gateway } from '@millrace/bpmn';
import { isSkipped } from '../approvals/carrying.ts';
import { arm, isCatcher } from '../run/arming.ts';
import type { Behaviour, Progression } from '../run/behaviour.ts';
import { complete } from '../run/lifecycle.ts';

/** The gateway waits for the events behind it. `firing.ts` sends the token to the first that happens. */
export const eventBasedGateway: Behaviour<Gateway> = {
  work(run, activation, node): Progression {
    const won = run.state.grants && node.outgoing.find(({ targetId }) => isSkipped(run, activation, targetId));
    if (won) {
      complete(run, activation, [won]);
      return 'waiting';
    }
    const events = node.outgoing.map(({ targetId }) => run.node(targetId)).filter(isCatcher);
    arm(run, activation, events);
    return events.length > 0 ? 'waiting' : 'done';
  },
};
