import type { UserTask } from '../../model/nodes.ts';
import { readHeaders } from '../extensions/headers.ts';
import { ZEEBE } from '../namespaces.ts';
import type { Source } from '../source.ts';
import { readActivity } from './activity.ts';
import type { Scope } from './node.ts';

export function readUserTask(source: Source, scope: Scope): UserTask {
  const headers = readHeaders(source, source.extension(ZEEBE, 'taskHeaders'));
  return { kind: 'userTask', ...readActivity(source, scope), headers };
}
