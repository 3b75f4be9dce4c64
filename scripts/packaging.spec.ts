// Uses the tarballs as a user gets them, outside the checkout, with only their declared dependencies beside them.
import { execFile } from 'node:child_process';
import { cp, mkdir, mkdtemp, readdir, readFile, rm, symlink, writeFile } from 'node:fs/promises';
import { tmpdir } from 'node:os';
import { dirname, join } from 'node:path';
import { promisify } from 'node:util';
import { afterAll, beforeAll, expect, it, onTestFinished } from 'vitest';
import { Child } from '../e2e/support/child.ts';
import { freePort } from '../e2e/support/command.ts';
import { listEntries, listLibraries, readManifest, ROOT } from './workspaces.mjs';

const run = promisify(execFile);
const env = { PATH: process.env.PATH, MILLRACE_URL: `http://127.0.0.1:${await freePort()}` };

let scratch: string;

/** Returns a project that has the package installed. It needs no registry: dependencies are linked from ours. */
async function install(folder: string) {
  const project = await mkdtemp(join(scratch, 'project-'));
  const { name, dependencies, peerDependencies } = readManifest(folder);
  const { stdout } = await run('npm', ['pack', '--silent', '--pack-destination', project], { cwd: folder });
  const installed = join(project, 'node_modules', name);
  await mkdir(installed, { recursive: true });
  await run('tar', ['-xzf', join(project, stdout.trim()), '-C', installed, '--strip-components=1']);
  for (const dependency of Object.keys({ ...dependencies, ...peerDependencies, '@types/node': '' })) {
    const link = join(project, 'node_modules', dependency);
    await mkdir(dirname(link), { recursive: true });
    await symlink(join(ROOT, 'node_modules', dependency), link);
  }
  return { project, installed };
}

let command: Awaited<ReturnType<typeof install>>;

beforeAll(async () => {
  scratch = await mkdtemp(join(tmpdir(), 'millrace-packaging-'));
  command = await install(ROOT);
});

afterAll(() => rm(scratch, { recursive: true }));

it('serves the demo and the web app', { timeout: 180_000 }, async () => {
  const millrace = join(command.installed, 'bin/millrace.js');
  const server = new Child([millrace, 'serve', '--demo', '--port', '0'], { cwd: command.project, env });
  onTestFinished(async () => {
    await server.kill();
  });
  await server.printed('Ready.');
  const exported = Object.fromEntries(
    [...server.output.matchAll(/export (\w+)=(\S+)/g)].map((match) => match.slice(1)),
  );
  expect(exported).toEqual({ MILLRACE_URL: expect.any(String), MILLRACE_API_KEY: expect.any(String) });

  const { stdout } = await run(process.execPath, [millrace, 'show', 'order-1003', '--wait', '1m'], { env: exported });

  const page = await (await fetch(exported.MILLRACE_URL)).text();
  const script = await fetch(new URL(/src="([^"]+\.js)"/.exec(page)![1]!, exported.MILLRACE_URL));

  expect(script.headers.get('content-type')).toContain('javascript');
  expect(await script.text()).toContain('Sign in to Millrace');
  expect(stdout).toContain('completed (compensated)');
  expect(server.output).toContain('npx millrace list');
  expect(await server.kill('SIGTERM'), server.output).toEqual({ code: 0, signal: null });
});

it('prints help and runs client commands without loading NestJS', async () => {
  const copy = join(scratch, 'without-nest');
  await cp(command.installed, copy, { recursive: true });
  const removed: string[] = [];
  for (const name of await readdir(join(copy, 'dist'))) {
    if (!(await readFile(join(copy, 'dist', name), 'utf8')).includes('node_modules/@nestjs/')) continue;
    await rm(join(copy, 'dist', name));
    removed.push(name);
  }
  const millrace = (...args: string[]) =>
    run(process.execPath, [join(copy, 'bin/millrace.js'), ...args], { env: { ...env, MILLRACE_API_KEY: 'key' } });

  expect(removed).not.toEqual([]);
  expect((await millrace('--help')).stdout).toContain('serve');
  await expect(millrace('list')).rejects.toMatchObject({ stderr: expect.stringContaining('No answer from Millrace') });
});

it.each(listLibraries())('ships $manifest.name with working code and types', async ({ folder, manifest }) => {
  const { project } = await install(join(ROOT, folder));
  const program = listEntries({ folder, manifest })
    .map(
      ({ specifier }, index) =>
        `import * as m${index} from '${specifier}'; console.log(Object.keys(m${index}).length);`,
    )
    .join('\n');
  await writeFile(join(project, 'program.mjs'), program);
  await writeFile(join(project, 'program.mts'), program);

  const { stdout } = await run(process.execPath, ['program.mjs'], { cwd: project, env });
  const options = ['--noEmit', '--strict', '--module', 'nodenext', '--types', 'node', 'program.mts'];
  const tsc = join(ROOT, 'node_modules/typescript/bin/tsc');
  const typeCheck = await run(process.execPath, [tsc, ...options], { cwd: project }).catch((error) => error);

  expect(stdout).toMatch(/^(?:[1-9]\d*\n)+$/);
  expect(typeCheck.stdout).toBe('');
});
