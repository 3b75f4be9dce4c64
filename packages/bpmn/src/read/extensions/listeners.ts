import type { JobDefinition } from '../../model/values.ts';
import { ZEEBE } from '../namespaces.ts';
import type { Source } from '../source.ts';
import { readChoice, requireText } from '../values.ts';
import { readHeaders } from './headers.ts';
import { readJobType } from './job.ts';
import { readRetry } from './retry.ts';

interface Listeners {
  startListeners: JobDefinition[];
  endListeners: JobDefinition[];
}

export function readListeners(source: Source): Listeners {
  const listeners: Listeners = { startListeners: [], endListeners: [] };
  for (const listener of source.children('executionListener', source.extension(ZEEBE, 'executionListeners'))) {
    const job: JobDefinition = {
      type: readJobType(source, listener),
      headers: readHeaders(source, source.child('taskHeaders', listener)),
      retry: readRetry(source, listener),
      timeouts: {},
    };
    requireText(source, listener, 'eventType', 'start');
    const eventType = readChoice(source, listener, 'eventType', ['start', 'end']);
    if (eventType) listeners[`${eventType}Listeners`].push(job);
  }
  return listeners;
}
