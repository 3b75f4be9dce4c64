import { Logger } from '@nestjs/common';
import { LRUCache } from 'lru-cache';
import { causeOf, isUnavailable } from '../database/errors.ts';

const logger = new Logger('Millrace');
const recent = new LRUCache<string, true>({ max: 1000, ttl: 60_000 });

/** Logs a failure. Work is retried until it succeeds, so the same line is written at most once a minute. */
export function report(what: string, error: unknown): void {
  const cause = causeOf(error);
  const isOutage = isUnavailable(error);
  const line = isOutage ? `The database is unavailable: ${cause}` : `${what}: ${cause}`;
  if (recent.has(line)) return;
  recent.set(line, true);
  logger.error(line, ...(!isOutage && error instanceof Error ? [error.stack] : []));
}
