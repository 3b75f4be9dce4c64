import type { PlainTask } from '../../model/nodes.ts';
import type { Source } from '../source.ts';
import { readActivity } from './activity.ts';
import type { Scope } from './node.ts';

export function readPlainTask(source: Source, scope: Scope): PlainTask {
  return { kind: 'plainTask', ...readActivity(source, scope) };
}
