import { existsSync } from 'node:fs';
import { mkdtemp, readdir, readFile, rm, stat, writeFile } from 'node:fs/promises';
import { tmpdir } from 'node:os';
import { join } from 'node:path';
import { afterAll, expect, it, onTestFinished } from 'vitest';
import { oneJob } from '../sdk/diagrams.ts';
import { runCommand } from '../support/command.ts';
import { copyBlankDatabase } from '../support/embedded.ts';
import { createDatabase } from '../support/postgres.ts';
import { startServer } from '../support/server.ts';

const folder = await mkdtemp(join(tmpdir(), 'millrace-backup-'));
afterAll(() => rm(folder, { recursive: true, force: true }));

const failure = (code: number, words: string) => ({ code, stdout: '', stderr: expect.stringContaining(words) });

it('moves a running instance from a live embedded server to PostgreSQL, and back', { timeout: 180_000 }, async () => {
  const [up, down] = [join(folder, 'up.millrace'), join(folder, 'down.millrace')];
  const laptop = await startServer({ database: 'embedded' });
  onTestFinished(() => laptop.dispose());
  await laptop.client().deploy([oneJob('charge')]);
  await laptop.client().start({ workflowType: 'charge', workflowId: 'order-1', input: { total: 40 } });
  const { key: apiKey } = await laptop.client().createApiKey({ name: 'worker', role: 'worker' });

  expect(await laptop.run(['export', up, '--data', laptop.dataDir])).toEqual(failure(1, 'Add --server'));
  expect(await laptop.run(['export', up, '--server'])).toEqual({
    code: 0,
    stdout: expect.stringContaining('Exported 1 instance'),
    stderr: expect.stringContaining('Exporting: 100%'),
  });
  expect((await stat(up)).mode & 0o777).toBe(0o600);
  await laptop.kill();

  const { url, drop } = await createDatabase();
  onTestFinished(drop);
  const imported = await runCommand(['import', up, '--json'], { env: { DATABASE_URL: url } });
  expect(JSON.parse(imported.stdout)).toMatchObject({ instances: 1, epoch: 2, paused: true });
  expect(imported.stderr).toMatch(/Importing: 100%.*effects may repeat/s);
  const server = await startServer({ database: { url } });
  onTestFinished(() => server.dispose());
  await expect.poll(() => server.output).toContain('EFFECTS MAY REPEAT');
  expect(await server.run(['db', 'resume', '--reason', 'Moved'])).toMatchObject({ code: 0 });
  const worker = server.client({ apiKey }).work({ charge: ({ variables }) => ({ paid: variables.total }) });
  expect(await server.client().result('order-1')).toMatchObject({ status: 'completed', variables: { paid: 40 } });
  await worker.stop();

  const data = join(folder, 'data');
  await copyBlankDatabase(data);
  expect(await server.run(['export', down])).toMatchObject({ code: 0 });
  expect(await runCommand(['import', down, '--data', data])).toMatchObject({ code: 0 });
  expect(await runCommand(['verify', '--data', data])).toMatchObject({
    code: 0,
    stdout: expect.stringContaining('1 instance checked, 0 differences'),
  });
});

it('makes no data folder for a file that is cut off', async () => {
  const whole = await readFile(new URL('../../apps/server/src/backup/first-version.fixture.millrace', import.meta.url));
  const [file, data] = [join(folder, 'short.millrace'), join(folder, 'never')];
  await writeFile(file, whole.subarray(0, -10));

  expect(await runCommand(['import', file, '--data', data])).toEqual(failure(1, 'The export is incomplete'));
  expect(existsSync(data)).toBe(false);
});

it('keeps an earlier export, and leaves nothing beside it, when a new one fails', async () => {
  const own = await mkdtemp(join(folder, 'kept-'));
  const file = join(own, 'last.millrace');
  await writeFile(file, 'earlier');
  const args = ['export', file, '--data', join(own, 'mistyped')];

  expect(await runCommand(args)).toEqual(failure(2, 'add --force'));
  expect(await runCommand([...args, '--force'])).toEqual(failure(1, 'is not a Millrace data folder'));

  expect(await readdir(own)).toEqual(['last.millrace']);
  expect(await readFile(file, 'utf8')).toBe('earlier');
});

it.each([
  ['export', 'never.millrace'],
  ['import', 'never.millrace'],
  ['db', 'mark-restored'],
])('refuses `%s %s` with both --data and DATABASE_URL, and opens neither', async (...command) => {
  const env = { DATABASE_URL: 'never-read' };

  expect(await runCommand([...command, '--data', 'copy'], { env })).toEqual(failure(2, 'but DATABASE_URL is set'));
});
