import type { Gateway } from '../../model/nodes.ts';
import type { Source } from '../source.ts';
import { readNode, type Scope } from './node.ts';

/** Refused. An inclusive gateway stands in for it, so that the elements around it are still checked. */
export function readComplexGateway(source: Source, scope: Scope): Gateway {
  source.child('activationCondition');
  source.report(
    'UNSUPPORTED_ELEMENT',
    'is not supported. Draw an inclusive gateway to split on conditions or to join the paths that were taken; ' +
      'to go on after some of several, use a multi-instance activity with a completion condition.',
  );
  return { kind: 'inclusiveGateway', ...readNode(source, scope) };
}
