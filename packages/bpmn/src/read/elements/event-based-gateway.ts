import type { Gateway } from '../../model/nodes.ts';
import type { Source } from '../source.ts';
import { readChoice, readFlag } from '../values.ts';
import { readNode, type Scope } from './node.ts';

export function readEventBasedGateway(source: Source, scope: Scope): Gateway {
  if (readFlag(source, source.element, 'instantiate', false)) {
    const mend = 'Draw a start event for each of its events instead.';
    source.report('UNSUPPORTED_ELEMENT', `starts instances, which is not supported. ${mend}`);
  } else if (readChoice(source, source.element, 'eventGatewayType', ['Exclusive', 'Parallel']) === 'Parallel') {
    const mend = 'Draw a parallel gateway before the events instead.';
    source.report('UNSUPPORTED_ELEMENT', `waits for all of its events, which is not supported. ${mend}`);
  }
  return { kind: 'eventBasedGateway', ...readNode(source, scope) };
}
