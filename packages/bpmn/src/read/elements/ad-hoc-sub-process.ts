import type { AdHocSubProcess } from '../../model/nodes.ts';
import { readExpression, readExpressionElement } from '../expressions.ts';
import { readGathering } from '../extensions/gathering.ts';
import { ZEEBE } from '../namespaces.ts';
import type { Source } from '../source.ts';
import { readChoice, readFlag } from '../values.ts';
import { readActivity } from './activity.ts';
import { readContents } from './contents.ts';
import type { Scope } from './node.ts';
import { refuseEventTrigger } from './sub-process.ts';

export function readAdHocSubProcess(source: Source, scope: Scope): AdHocSubProcess {
  refuseEventTrigger(source);
  const job = source.extension(ZEEBE, 'taskDefinition');
  if (job) {
    const mend =
      'Remove its zeebe:taskDefinition and list what to run in activeElementsCollection of zeebe:adHoc; ' +
      'a service task before it can compute that list.';
    source.report('UNSUPPORTED_ELEMENT', `is run by a job worker, which is not supported. ${mend}`, job);
  }

  const settings = source.extension(ZEEBE, 'adHoc');
  return {
    kind: 'adHocSubProcess',
    ...readActivity(source, scope),
    ...readContents(source, scope),
    activeElements: settings && readExpression(source, settings, 'activeElementsCollection'),
    sequential: readChoice(source, source.element, 'ordering', ['Parallel', 'Sequential']) === 'Sequential',
    completionCondition: readExpressionElement(source, source.child('completionCondition')),
    cancelRemaining: readFlag(source, source.element, 'cancelRemainingInstances', true),
    output: readGathering(source, settings),
  };
}
