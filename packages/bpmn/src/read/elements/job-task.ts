import type { JobTask } from '../../model/nodes.ts';
import { readEffect } from '../extensions/effect.ts';
import { readJob } from '../extensions/job.ts';
import { MILLRACE } from '../namespaces.ts';
import type { Source } from '../source.ts';
import { readActivity } from './activity.ts';
import type { Scope } from './node.ts';

export function readJobTask(source: Source, scope: Scope): JobTask {
  const effect = readEffect(source, source.extension(MILLRACE, 'effect'));
  return { kind: 'jobTask', ...readActivity(source, scope), job: { ...readJob(source), effect } };
}
