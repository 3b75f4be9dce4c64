import type { XmlElement } from '@millrace/xml';
import type { Dynamic } from '../../model/values.ts';
import { nothing, readDynamic } from '../expressions.ts';
import type { Source } from '../source.ts';
import { textOf } from '../values.ts';

/** Many events may share one message, signal, error or escalation. This reads each of those once. */
export function readOnce<Value>(read: (source: Source) => Value): (source: Source, shared: XmlElement) => Value {
  const values = new WeakMap<Source, { value: Value }>();
  return ({ file }, shared) => {
    file.used.add(shared);
    const source = file.sourceOf(shared);
    const known = values.get(source) ?? { value: read(source) };
    values.set(source, known);
    return known.value;
  };
}

const nameOf = readOnce((source) => readDynamic(source, source.element, 'name'));

/** Follows `messageRef` or `signalRef` to the name that it is matched by. */
export function readNamed(
  source: Source,
  at: XmlElement,
  kind: 'message' | 'signal',
): { name: Dynamic; target?: XmlElement } {
  if (textOf(at, `${kind}Ref`) === undefined) {
    source.report('MISSING_VALUE', `names no ${kind}. Choose or create one, which sets ${kind}Ref.`, at);
  }
  const target = source.follow(at, `${kind}Ref`, kind);
  const name = target && nameOf(source, target);
  if (target && name === undefined) {
    const { label } = source.file.sourceOf(target);
    source.report('MISSING_VALUE', `uses ${label}, which has no name to be matched by. Give it one.`, at);
  }
  return { name: name ?? nothing(), target };
}
