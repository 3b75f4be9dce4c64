import type { XmlElement } from '@millrace/xml';
import type { Source } from '../source.ts';
import { reportInvalid, requireText, textOf } from '../values.ts';

/** An attribute that names a variable to write. With `=` it would make a variable that no expression reads. */
export function readVariableName(source: Source, at: XmlElement, attribute: string): string | undefined {
  const name = textOf(at, attribute);
  if (name?.startsWith('=')) reportInvalid(source, at, attribute, "a variable's name, without =");
  return name;
}

export function readResultVariable(source: Source, at: XmlElement): string {
  return readVariableName(source, at, 'resultVariable') ?? requireText(source, at, 'resultVariable', 'result');
}
