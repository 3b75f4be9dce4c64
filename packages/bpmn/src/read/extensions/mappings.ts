import type { XmlElement } from '@millrace/xml';
import type { Dynamic, Mapping } from '../../model/values.ts';
import { nothing, requireDynamic } from '../expressions.ts';
import { ZEEBE } from '../namespaces.ts';
import type { Source } from '../source.ts';
import { reportInvalid, requireText } from '../values.ts';

/** Deeper targets would make variables that are past the limit on nesting. */
const MAX_TARGET_DEPTH = 100;

export function readMappings(source: Source): { inputs: Mapping[]; outputs: Mapping[] } {
  const ioMapping = source.extension(ZEEBE, 'ioMapping');
  const read = (at: XmlElement): Mapping => ({ source: readValue(source, at), target: readTarget(source, at) });
  return {
    inputs: source.children('input', ioMapping).map(read),
    outputs: source.children('output', ioMapping).map(read),
  };
}

function readValue(source: Source, at: XmlElement): Dynamic {
  const text = at.attribute('source');
  // An input with no source only declares a local variable.
  if (text === undefined && at.name === 'input') return nothing();
  if (text !== undefined && !text.trimStart().startsWith('=')) return text;
  return requireDynamic(source, at, 'source', '=total');
}

function readTarget(source: Source, at: XmlElement): Mapping['target'] {
  const text = requireText(source, at, 'target', 'order.total');
  const path = splitPath(text);
  if (path) return path;
  if (text)
    reportInvalid(source, at, 'target', `a name, or up to ${MAX_TARGET_DEPTH} joined by dots, such as order.total`);
  return [text];
}

/** Splits at the dots. A name in backticks is taken as it is. */
function splitPath(text: string): Mapping['target'] | undefined {
  const segment = /\s*(?:`([^`]+)`\s*|([^\s.`=[\]][^.`=[\]]*))(\.|$)/y;
  const names: string[] = [];
  for (let match = segment.exec(text); match && names.length < MAX_TARGET_DEPTH; match = segment.exec(text)) {
    const [, quoted, plain = '', separator] = match;
    names.push(quoted ?? plain.trim());
    if (separator === '') return [names[0] ?? '', ...names.slice(1)];
  }
  return undefined;
}
