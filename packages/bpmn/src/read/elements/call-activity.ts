import type { XmlElement } from '@millrace/xml';
import type { CallActivity } from '../../model/nodes.ts';
import type { Dynamic } from '../../model/values.ts';
import { nothing, readDynamic } from '../expressions.ts';
import { readBinding } from '../extensions/binding.ts';
import { MILLRACE, ZEEBE } from '../namespaces.ts';
import type { Source } from '../source.ts';
import { readChoice, readFlag, withoutPrefix } from '../values.ts';
import { readActivity } from './activity.ts';
import type { Scope } from './node.ts';

export function readCallActivity(source: Source, scope: Scope): CallActivity {
  const called = source.extension(ZEEBE, 'calledElement');
  const child = source.extension(MILLRACE, 'child');
  return {
    kind: 'callActivity',
    ...readActivity(source, scope),
    processId: readProcessId(source, called),
    binding: called ? readBinding(source, called) : { kind: 'latest' },
    propagateAllParentVariables: !called || readFlag(source, called, 'propagateAllParentVariables', true),
    propagateAllChildVariables: !called || readFlag(source, called, 'propagateAllChildVariables', true),
    parentClose: (child && readChoice(source, child, 'parentClose', ['terminate', 'cancel', 'detach'])) ?? 'terminate',
  };
}

function readProcessId(source: Source, called: XmlElement | undefined): Dynamic {
  const processId = called && readDynamic(source, called, 'processId');
  if (processId !== undefined) return processId;

  const standard = readDynamic(source, source.element, 'calledElement');
  if (standard === undefined) {
    const mend = 'Add an extension element such as <zeebe:calledElement processId="shipping" />.';
    source.report('NO_IMPLEMENTATION', `does not say which process to call. ${mend}`, called);
    return nothing();
  }
  if (typeof standard !== 'string') return standard;
  const target = source.file.find(standard);
  if (target?.name.startsWith('global')) {
    const cause = `calls ${source.file.sourceOf(target).label}, but only a process can be called.`;
    source.report('UNSUPPORTED_ELEMENT', `${cause} Draw the task itself here instead.`);
  }
  return withoutPrefix(source.element, standard);
}
