import { Readable } from 'node:stream';
import { buffer } from 'node:stream/consumers';
import pg from 'pg';
import { onTestFinished } from 'vitest';
import { createDatabase } from '../../../../e2e/support/postgres.ts';
import { exportDatabase, importDatabase, type Imported, type RunningServer, type ServerOptions } from '../index.ts';
import { nodeOn } from '../spec-support/nodes.ts';

export const at = (databaseUrl: string): { dataDir: string; databaseUrl: string } => ({ dataDir: '', databaseUrl });

export async function emptyDatabase(): Promise<string> {
  const { url, drop } = await createDatabase();
  onTestFinished(drop);
  return url;
}

export async function nodeForTest(url: string, options?: Partial<ServerOptions>): Promise<RunningServer> {
  const node = await nodeOn(url, options);
  onTestFinished(node.close);
  return node;
}

export async function query(url: string, text: string): Promise<Record<string, unknown>[]> {
  const client = new pg.Client(url);
  await client.connect();
  return (await client.query(text).finally(() => client.end())).rows;
}

export const exportOf = (url: string): Promise<Buffer> => buffer(exportDatabase(at(url)));

export async function restored(file: Buffer, epoch?: number): Promise<Imported & { url: string }> {
  const url = await emptyDatabase();
  return { url, ...(await importDatabase({ ...at(url), epoch }, Readable.from([file]))) };
}
