import type { XmlElement } from '@millrace/xml';
import type { RetryPolicy } from '../../model/values.ts';
import { readDynamicCount } from '../expressions.ts';
import type { Source } from '../source.ts';
import { readChoice, readMilliseconds, reportInvalid, textOf } from '../values.ts';

/** `definition` is the task definition or listener whose `retries` apply unless `millrace:retry` says otherwise. */
export function readRetry(source: Source, definition: XmlElement | undefined, retry?: XmlElement): RetryPolicy {
  const retries = definition && readDynamicCount(source, definition, 'retries', 0);
  const defaults: RetryPolicy = {
    initialIntervalMs: 1000,
    coefficient: 2,
    maxIntervalMs: 60_000,
    // Those who write 0 mean "do not try again", not "never try".
    maxAttempts: retries === 0 ? 1 : (retries ?? 3),
    jitter: 'full',
    nonRetryable: [],
  };
  if (!retry) return defaults;

  return {
    ...readIntervals(source, retry, defaults),
    coefficient: readCoefficient(source, retry) ?? defaults.coefficient,
    maxAttempts: readDynamicCount(source, retry, 'maxAttempts', 1) ?? defaults.maxAttempts,
    jitter: readChoice(source, retry, 'jitter', ['full', 'none']) ?? defaults.jitter,
    nonRetryable: (textOf(retry, 'nonRetryable') ?? '')
      .split(',')
      .map((type) => type.trim())
      .filter((type) => type !== ''),
  };
}

type Intervals = Pick<RetryPolicy, 'initialIntervalMs' | 'maxIntervalMs'>;

/** A default gives way to a value that was written: a first interval of five minutes is not cut to one. */
function readIntervals(source: Source, retry: XmlElement, defaults: Intervals): Intervals {
  const initial = readMilliseconds(source, retry, 'initialInterval');
  const max = readMilliseconds(source, retry, 'maxInterval');
  if (initial !== undefined && max !== undefined && max < initial) {
    reportInvalid(source, retry, 'maxInterval', 'a duration no shorter than initialInterval');
  }
  return {
    initialIntervalMs: initial ?? Math.min(defaults.initialIntervalMs, max ?? Infinity),
    maxIntervalMs: max ?? Math.max(defaults.maxIntervalMs, initial ?? 0),
  };
}

function readCoefficient(source: Source, retry: XmlElement): number | undefined {
  const text = textOf(retry, 'coefficient');
  if (text === undefined) return undefined;
  if (/^\d{1,15}(\.\d+)?$/.test(text) && Number(text) >= 1) return Number(text);
  reportInvalid(source, retry, 'coefficient', 'a number, 1 or more, such as 1.5');
  return undefined;
}
