/** The data folder cannot be used. The message names the folder and what to do about it. */
export class DataFolderError extends Error {
  override readonly name: string = 'DataFolderError';

  constructor(
    readonly dataDir: string,
    message: string,
    options?: ErrorOptions,
  ) {
    super(message, options);
  }
}

/** Another running process has the data folder open. */
export class DataFolderLockedError extends DataFolderError {
  override readonly name: string = 'DataFolderLockedError';

  constructor(dataDir: string, holderPid?: string) {
    super(
      dataDir,
      `The data folder ${dataDir} is in use by another Millrace process${holderPid ? ` (pid ${holderPid})` : ''}. ` +
        'Stop that process, or choose another folder with --data. To share one database, set DATABASE_URL.',
    );
  }
}

/** The embedded database is closed or has crashed. */
export class EmbeddedStoppedError extends Error {
  override readonly name: string = 'EmbeddedStoppedError';
  /** The SQLSTATE of a server that went away (crash_shutdown), so that callers treat both databases alike. */
  readonly code: string = '57P02';

  constructor(readonly reason: string) {
    super(`The embedded database has stopped. Restart Millrace; what was committed is safe. Cause: ${reason}`);
  }
}

export function systemErrorCode(error: unknown): string | undefined {
  return (error as NodeJS.ErrnoException | undefined)?.code;
}
