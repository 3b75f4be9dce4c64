import type { XmlElement } from '@millrace/xml';
import type { EffectDefinition } from '../../model/values.ts';
import { readDynamic } from '../expressions.ts';
import type { Source } from '../source.ts';
import { readChoice, readPeriod } from '../values.ts';

export const readEffect = (source: Source, effect: XmlElement | undefined): EffectDefinition | undefined =>
  effect && {
    role: readChoice(source, effect, 'role', ['compensable', 'pivot', 'retryable']),
    statusJobType: readDynamic(source, effect, 'statusJobType'),
    keyRetentionMs: readPeriod(source, effect, 'keyRetention'),
  };
