import type { ReceiveTask } from '../../model/nodes.ts';
import { readMessageTrigger } from '../events/message.ts';
import type { Source } from '../source.ts';
import { readFlag } from '../values.ts';
import { readActivity } from './activity.ts';
import type { Scope } from './node.ts';

export function readReceiveTask(source: Source, scope: Scope): ReceiveTask {
  if (readFlag(source, source.element, 'instantiate', false)) {
    source.report(
      'UNSUPPORTED_ELEMENT',
      'starts instances, which is not supported. Draw a message start event instead.',
    );
  }
  return {
    kind: 'receiveTask',
    ...readActivity(source, scope),
    triggers: [readMessageTrigger(source, source.element)],
  };
}
