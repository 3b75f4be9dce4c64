import type { XmlElement } from '@millrace/xml';
import type { JobDefinition } from '../../model/values.ts';
import { readExpression } from '../expressions.ts';
import { ZEEBE } from '../namespaces.ts';
import type { Source } from '../source.ts';
import { reportInvalid, textOf } from '../values.ts';

export function readPriority(source: Source, holder: XmlElement = source.element): JobDefinition['priority'] {
  const definition = source.extension(ZEEBE, 'jobPriorityDefinition', holder);
  const text = textOf(definition, 'priority');
  if (!definition || text === undefined) return undefined;
  if (text.startsWith('=')) return readExpression(source, definition, 'priority');
  if (/^[+-]?\d{1,9}$/.test(text)) return Number(text);
  reportInvalid(source, definition, 'priority', 'a whole number of up to nine digits, or an expression');
  return undefined;
}
