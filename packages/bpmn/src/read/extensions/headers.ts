import type { XmlElement } from '@millrace/xml';
import { quote } from '../../quote.ts';
import type { Source } from '../source.ts';
import { textOf } from '../values.ts';

export function readHeaders(source: Source, taskHeaders: XmlElement | undefined): Record<string, string> {
  const headers = new Map<string, string>();
  for (const header of source.children('header', taskHeaders)) {
    const key = textOf(header, 'key');
    const value = header.attribute('value') ?? '';
    if (key === undefined) {
      source.report('NO_EFFECT', 'has a header with no key, which is left out. Give it a key, or remove it.', header);
    } else if ((headers.get(key) ?? value) === value) {
      headers.set(key, value);
    } else {
      source.report('CONFLICTING_SETTINGS', `has two values for the header ${quote(key)}. Keep one.`, header);
    }
  }
  return Object.fromEntries(headers);
}
