import type { XmlElement } from '@millrace/xml';
import type { Result } from '../../model/events.ts';
import type { Source } from '../source.ts';
import { readFlag, textOf } from '../values.ts';

export function readCompensationResult(source: Source, definition: XmlElement): Result {
  const reference = textOf(definition, 'activityRef');
  return {
    kind: 'compensation',
    activityId: textOf(source.file.find(reference), 'id') ?? reference,
    waitForCompletion: readFlag(source, definition, 'waitForCompletion', true),
  };
}
