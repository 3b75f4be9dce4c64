import type { JobTask } from '@millrace/bpmn';
import { earlierEffect } from '../effects/ledger.ts';
import { createJob } from '../jobs/create.ts';
import type { Behaviour, Progression } from '../run/behaviour.ts';
import { at } from '../run/run.ts';
import { effectOf } from '../state/effects.ts';

export const jobTask: Behaviour<JobTask> = {
  work(run, activation, node): Progression {
    const earlier = node.job.effect && earlierEffect(run, activation);
    if (earlier !== undefined && effectOf(run.state, earlier).state === 'applied') {
      run.emit({ type: 'EffectResumed', ...at(activation), effect: earlier });
      return 'done';
    }
    createJob(run, activation, node.job);
    return 'waiting';
  },
};
