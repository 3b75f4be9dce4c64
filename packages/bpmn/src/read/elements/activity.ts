import type { PlainTask } from '../../model/nodes.ts';
import { readMappings } from '../extensions/mappings.ts';
import type { Source } from '../source.ts';
import { readFlag } from '../values.ts';
import { readMultiInstance } from './multi-instance.ts';
import { readNode, type Scope } from './node.ts';
import { readStandardLoop } from './standard-loop.ts';

/** What all activities have. Boundary events and the compensation handler are filled in later. */
export function readActivity(source: Source, scope: Scope): Omit<PlainTask, 'kind'> {
  const multiInstance = readMultiInstance(source);
  const standardLoop = readStandardLoop(source);
  if (multiInstance && standardLoop) {
    const mend = 'Keep one, or put the activity in a sub-process that has the other.';
    source.report('CONFLICTING_SETTINGS', `is both a loop and a multi-instance. ${mend}`);
  }
  return {
    ...readNode(source, scope),
    ...readMappings(source),
    boundaryEvents: [],
    loop: multiInstance ?? standardLoop,
    isForCompensation: readFlag(source, source.element, 'isForCompensation', false),
  };
}
