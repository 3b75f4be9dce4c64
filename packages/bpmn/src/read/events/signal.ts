import type { XmlElement } from '@millrace/xml';
import type { Result, Trigger } from '../../model/events.ts';
import type { Source } from '../source.ts';
import { readNamed } from './named.ts';

export function readSignal(source: Source, definition: XmlElement): Trigger & Result {
  return { kind: 'signal', name: readNamed(source, definition, 'signal').name };
}
