import type * as ServerCode from '@millrace/server';
import { Failure } from '../failure.ts';

export interface Database {
  dataDir: string;
  databaseUrl: string | undefined;
  directUrl: string | undefined;
}

export const databaseOf = ({ data }: { data: string }): Database => ({
  dataDir: data,
  databaseUrl: process.env.DATABASE_URL || undefined,
  directUrl: process.env.DATABASE_DIRECT_URL || undefined,
});

/** Loads the server, which only the commands that open the database pay for, and passes on what it says about its set-up. */
export async function withServerCode<Result>(use: (code: typeof ServerCode) => Promise<Result>): Promise<Result> {
  const code = await import('@millrace/server');
  try {
    return await use(code);
  } catch (error) {
    throw error instanceof code.SetupError ? new Failure(error.message) : error;
  }
}
