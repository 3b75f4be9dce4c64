import type { DecisionTask, JobTask } from '../../model/nodes.ts';
import { requireDynamic } from '../expressions.ts';
import { readBinding } from '../extensions/binding.ts';
import { hasJob } from '../extensions/job.ts';
import { readResultVariable } from '../extensions/variable-name.ts';
import { ZEEBE } from '../namespaces.ts';
import type { Source } from '../source.ts';
import { readActivity } from './activity.ts';
import { readJobTask } from './job-task.ts';
import type { Scope } from './node.ts';

export function readBusinessRuleTask(source: Source, scope: Scope): DecisionTask | JobTask {
  const called = source.extension(ZEEBE, 'calledDecision');
  if (hasJob(source.element)) {
    if (called) source.report('CONFLICTING_SETTINGS', 'has both a decision and a job type. Keep one.', called);
    return readJobTask(source, scope);
  }

  if (!called) {
    const mend =
      'Add <zeebe:calledDecision decisionId="discount" resultVariable="result" />, or a zeebe:taskDefinition for a worker.';
    source.report('NO_IMPLEMENTATION', `has neither a decision nor a job type. ${mend}`);
  }
  return {
    kind: 'decisionTask',
    ...readActivity(source, scope),
    decisionId: called ? requireDynamic(source, called, 'decisionId', 'discount') : '',
    binding: called ? readBinding(source, called) : { kind: 'latest' },
    resultVariable: called ? readResultVariable(source, called) : '',
  };
}
