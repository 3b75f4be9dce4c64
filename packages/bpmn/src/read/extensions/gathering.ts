import type { XmlElement } from '@millrace/xml';
import type { Gathering } from '../../model/values.ts';
import { readExpression } from '../expressions.ts';
import type { Source } from '../source.ts';
import { reportMissing } from '../values.ts';
import { readVariableName } from './variable-name.ts';

const NAME = String.raw`(?:[\p{L}_][\p{L}\p{M}\p{N}_]*|\x60[^\x60]+\x60)`;
const NAME_OR_PATH = new RegExp(String.raw`^(?!(?:true|false|null)$)(${NAME})(?:\s*\.\s*${NAME}){0,100}$`, 'u');

export function readGathering(source: Source, at: XmlElement | undefined): Gathering | undefined {
  if (!at) return undefined;
  const collection = readVariableName(source, at, 'outputCollection');
  const element = readExpression(source, at, 'outputElement');
  if (collection !== undefined && element) {
    return { collection, element, localName: NAME_OR_PATH.exec(element.source)?.[1]?.replaceAll('`', '') };
  }
  if (element) reportMissing(source, at, 'outputCollection', 'results');
  if (collection !== undefined) reportMissing(source, at, 'outputElement', '=result');
  return undefined;
}
