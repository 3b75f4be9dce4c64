import { QueryFailedError } from 'typeorm';

/** No host takes writes, or a connection was lost. The transaction that meets this has not committed. */
export class DatabaseUnavailable extends Error {
  override readonly name: string = 'DatabaseUnavailable';
}

/** A commit got no answer, and the database stayed away for too long to be asked what became of it. */
export class CommitUnknown extends Error {
  override readonly name: string = 'CommitUnknown';

  constructor(why: string, options: ErrorOptions) {
    super(`a commit got no answer, and could not be settled: ${why}`, options);
  }
}

function detailsOf(error: unknown): { code?: unknown; severity?: unknown } {
  return (error instanceof QueryFailedError ? error.driverError : error) ?? {};
}

export function errorCode(error: unknown): string {
  const { code } = detailsOf(error);
  return typeof code === 'string' ? code : '';
}

/** A failure to reach every address of a name has a code, but no message. */
export const causeOf = (error: unknown): string =>
  (error instanceof Error && error.message) || errorCode(error) || String(error);

/** `pg` knew the connection to be broken before it was given the statement. */
export const wasNeverSent = (error: unknown): boolean => causeOf(error).endsWith('is not queryable');

/** Another transaction got there first: a unique violation, a serialization failure or a deadlock. */
export const isRace = (error: unknown): boolean => ['23505', '40001', '40P01'].includes(errorCode(error));

/** A row has a value that its column or its index cannot hold, or breaks a constraint that no race explains. */
export const isBadRow = (error: unknown): boolean => /^(?:22|23|54)/.test(errorCode(error)) && !isRace(error);

export const isLockTimeout = (error: unknown): boolean => errorCode(error) === '55P03';

/** Lost connections, exhausted resources, shutdowns, a server that has become a standby, and failures of the network. */
const UNAVAILABLE_CODE = /^(?:08|53|57|58|25006|25P03|3D000|28|E(?:CONN|PIPE|TIMEDOUT|HOST|NET|NOTFOUND|AI_))/;
/** `pg` gives these errors no code. */
const UNAVAILABLE_MESSAGE =
  /Connection terminated|timeout exceeded when trying to connect|timeout expired|not queryable|after calling end on the pool/;

export function isUnavailable(error: unknown): boolean {
  const own = error instanceof QueryFailedError ? error.driverError : error;
  if (own instanceof DatabaseUnavailable || own instanceof CommitUnknown) return true;
  // A fatal error ends the connection, or refuses to make it.
  if (detailsOf(error).severity === 'FATAL') return true;
  return UNAVAILABLE_CODE.test(errorCode(error)) || (error instanceof Error && UNAVAILABLE_MESSAGE.test(error.message));
}
