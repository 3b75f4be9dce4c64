import type { Gateway, SequenceFlow } from '@millrace/bpmn';
import type { Behaviour } from '../run/behaviour.ts';
import { chooseFlows } from '../run/flows.ts';

export const exclusiveGateway: Behaviour<Gateway> = {
  route(run, activation, node): SequenceFlow[] {
    return chooseFlows(run, activation, node, 'first');
  },
};
