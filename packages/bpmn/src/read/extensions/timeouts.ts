import type { XmlElement } from '@millrace/xml';
import type { Timeouts } from '../../model/values.ts';
import type { Source } from '../source.ts';
import { readPeriod } from '../values.ts';

export function readTimeouts(source: Source, timeouts: XmlElement | undefined): Timeouts {
  if (!timeouts) return {};
  return {
    scheduleToStartMs: readPeriod(source, timeouts, 'scheduleToStart'),
    startToCloseMs: readPeriod(source, timeouts, 'startToClose'),
    scheduleToCloseMs: readPeriod(source, timeouts, 'scheduleToClose'),
    heartbeatMs: readPeriod(source, timeouts, 'heartbeat'),
  };
}
