import type { JobTask } from '../../model/nodes.ts';
import { readJob } from '../extensions/job.ts';
import type { Source } from '../source.ts';
import { readActivity } from './activity.ts';
import type { Scope } from './node.ts';

export function readJobTask(source: Source, scope: Scope): JobTask {
  return { kind: 'jobTask', ...readActivity(source, scope), job: readJob(source) };
}
