import { mkdirSync, mkdtempSync, readFileSync, rmSync, writeFileSync } from 'node:fs';
import { tmpdir } from 'node:os';
import { join } from 'node:path';
import { expect, it, onTestFinished } from 'vitest';
import { isInstalled } from './install.mjs';
import { listWorkspaces, readManifest, ROOT } from './workspaces.mjs';

/** Install scripts that have been read, and that send nothing anywhere. */
const HARMLESS_INSTALL_SCRIPTS = ['node_modules/fsevents', 'node_modules/inferno', 'node_modules/msgpackr-extract'];

const locked = Object.entries<{ resolved?: string; hasInstallScript?: boolean }>(
  JSON.parse(readFileSync(join(ROOT, 'package-lock.json'), 'utf8')).packages,
);

it('names no registry in the lock file', () => {
  expect(locked.filter(([, { resolved }]) => resolved?.includes('://'))).toEqual([]);
});

// Our own install runs none, but a plain `npm install` and an install from git run them all.
it('has no dependency with an unread install script', () => {
  const withScripts = locked.filter(([path, entry]) => path && entry.hasInstallScript).map(([path]) => path);
  expect(withScripts.filter((path) => !HARMLESS_INSTALL_SCRIPTS.includes(path))).toEqual([]);
});

it('installs beside the command the very versions that the workspaces use', () => {
  const used = listWorkspaces().flatMap(({ manifest }) => Object.entries(manifest.dependencies ?? {}));
  expect(used).toEqual(expect.arrayContaining(Object.entries(readManifest(ROOT).dependencies ?? {})));
});

it('installs again only when the lock file wants something else', () => {
  const root = mkdtempSync(join(tmpdir(), 'millrace-install-'));
  onTestFinished(() => rmSync(root, { recursive: true }));
  const write = (file: string, packages: object) => writeFileSync(join(root, file), JSON.stringify({ packages }));
  const forAnotherSystem = { 'node_modules/b': { version: '1.0.0', optional: true } };

  write('package-lock.json', { 'node_modules/a': { version: '1.0.0' }, ...forAnotherSystem });
  expect(isInstalled(root)).toBe(false);

  mkdirSync(join(root, 'node_modules'));
  write('node_modules/.package-lock.json', { 'node_modules/a': { version: '1.0.0' } });
  expect(isInstalled(root)).toBe(true);

  write('package-lock.json', { 'node_modules/a': { version: '1.0.1' }, ...forAnotherSystem });
  expect(isInstalled(root)).toBe(false);
});
