import type { Gateway, SequenceFlow } from '@millrace/bpmn';
import type { Behaviour } from '../run/behaviour.ts';
import { hasToken } from '../run/flows.ts';

export const parallelGateway: Behaviour<Gateway> = {
  join(_run, scope, node): SequenceFlow[] | undefined {
    return node.incoming.every((flow) => hasToken(scope, flow)) ? node.incoming : undefined;
  },

  route(_run, _activation, node): SequenceFlow[] {
    return node.outgoing;
  },
};
