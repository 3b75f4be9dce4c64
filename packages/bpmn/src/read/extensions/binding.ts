import type { XmlElement } from '@millrace/xml';
import type { Binding } from '../../model/values.ts';
import type { Source } from '../source.ts';
import { readChoice, reportInvalid, requireText, textOf } from '../values.ts';

export function readBinding(source: Source, at: XmlElement): Binding {
  const kind = readChoice(source, at, 'bindingType', ['latest', 'deployment', 'versionTag']) ?? 'latest';
  if (kind === 'versionTag') {
    const tag = requireText(source, at, 'versionTag', 'v1');
    if (tag.startsWith('=')) reportInvalid(source, at, 'versionTag', 'the tag itself, not an expression');
    return { kind, tag };
  }
  if (textOf(at, 'versionTag') !== undefined) {
    const mend = 'Set bindingType="versionTag", or remove the tag.';
    source.report('NO_EFFECT', `has a versionTag, which has no effect with the binding "${kind}". ${mend}`, at);
  }
  return { kind };
}
