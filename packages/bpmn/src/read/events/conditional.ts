import type { XmlElement } from '@millrace/xml';
import type { Trigger } from '../../model/events.ts';
import { nothing, readExpressionElement } from '../expressions.ts';
import type { Source } from '../source.ts';

export function readConditional(source: Source, definition: XmlElement): Trigger {
  const condition = readExpressionElement(source, source.child('condition', definition));
  if (!condition) source.report('MISSING_VALUE', 'has no condition. Set one, such as =stock < 10.', definition);
  return { kind: 'conditional', condition: condition ?? nothing() };
}
