import type { JobTask, ScriptTask } from '../../model/nodes.ts';
import { quote } from '../../quote.ts';
import { nothing, readExpression } from '../expressions.ts';
import { hasJob } from '../extensions/job.ts';
import { readResultVariable } from '../extensions/variable-name.ts';
import { ZEEBE } from '../namespaces.ts';
import type { Source } from '../source.ts';
import { reportMissing, textOf } from '../values.ts';
import { readActivity } from './activity.ts';
import { readJobTask } from './job-task.ts';
import type { Scope } from './node.ts';

export function readScriptTask(source: Source, scope: Scope): ScriptTask | JobTask {
  const script = source.extension(ZEEBE, 'script');
  if (hasJob(source.element)) {
    if (script) source.report('CONFLICTING_SETTINGS', 'has both a zeebe:script and a job type. Keep one.', script);
    return readJobTask(source, scope);
  }

  const expression = script && readExpression(source, script, 'expression');
  if (!script) reportNoScript(source);
  else if (!expression) reportMissing(source, script, 'expression', '=a + b');
  return {
    kind: 'scriptTask',
    ...readActivity(source, scope),
    expression: expression ?? nothing(),
    resultVariable: script ? readResultVariable(source, script) : '',
  };
}

function reportNoScript(source: Source): void {
  const mend =
    'Add FEEL as <zeebe:script expression="=a + b" resultVariable="sum" />, or a zeebe:taskDefinition for a worker.';
  const format = textOf(source.element, 'scriptFormat');
  const body = source.child('script');
  if (format !== undefined && !/feel/i.test(format)) {
    source.report('NOT_FEEL', `has a script in ${quote(format)}, but only FEEL runs. ${mend}`, body);
  } else {
    source.report('NO_IMPLEMENTATION', `has neither a zeebe:script nor a job type. ${mend}`);
  }
}
