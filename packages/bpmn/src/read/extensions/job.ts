import type { XmlElement } from '@millrace/xml';
import type { JobDefinition } from '../../model/values.ts';
import { nothing, readDynamic } from '../expressions.ts';
import { displayName, MILLRACE, ZEEBE } from '../namespaces.ts';
import { findExtension, type Source } from '../source.ts';
import { readHeaders } from './headers.ts';
import { readPriority } from './priority.ts';
import { readRetry } from './retry.ts';
import { readTimeouts } from './timeouts.ts';

export function hasJob(holder: XmlElement): boolean {
  return findExtension(holder, ZEEBE, 'taskDefinition') !== undefined;
}

/** Reads the job that the extension elements of `holder` describe. */
export function readJob(source: Source, holder: XmlElement = source.element): JobDefinition {
  const definition = source.extension(ZEEBE, 'taskDefinition', holder);
  return {
    type: readJobType(source, definition),
    headers: readHeaders(source, source.extension(ZEEBE, 'taskHeaders', holder)),
    retry: readRetry(source, definition, source.extension(MILLRACE, 'retry', holder)),
    timeouts: readTimeouts(source, source.extension(MILLRACE, 'timeouts', holder)),
    priority: readPriority(source, holder),
  };
}

export function readJobType(source: Source, definition: XmlElement | undefined): JobDefinition['type'] {
  const type = definition && readDynamic(source, definition, 'type');
  if (type !== undefined) return type;
  const mend = definition
    ? `Set the type of its ${displayName(definition)}, such as type="charge-card".`
    : 'Add an extension element such as <zeebe:taskDefinition type="charge-card" />.';
  source.report('NO_JOB_TYPE', `has no job type, so no worker can ask for it. ${mend}`, definition);
  return nothing();
}
