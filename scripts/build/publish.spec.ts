import { existsSync, mkdtempSync, readFileSync, rmSync, utimesSync } from 'node:fs';
import { tmpdir } from 'node:os';
import { join } from 'node:path';
import { afterEach, beforeEach, expect, it } from 'vitest';
import { isPublished, publish } from './publish.mjs';

let dist: string;

function build(version: string) {
  const files = { 'main.js': `import './chunk-${version}.js';`, [`chunk-${version}.js`]: '' };
  publish(dist, new Map(Object.entries(files)), 'main.js', version);
}

beforeEach(() => {
  dist = mkdtempSync(join(tmpdir(), 'millrace-dist-'));
});

afterEach(() => rmSync(dist, { recursive: true }));

it('is up to date only if it is whole and made from the same sources', () => {
  build('a');
  expect([isPublished(dist, 'main.js', 'a'), isPublished(dist, 'main.js', 'b')]).toEqual([true, false]);
  rmSync(join(dist, 'chunk-a.js'));
  expect(isPublished(dist, 'main.js', 'a')).toBe(false);
});

it("keeps the previous build's chunks for running servers, out of the tarball, and later removes them", () => {
  build('a');
  utimesSync(join(dist, 'chunk-a.js'), 0, 0);

  build('b');
  expect(existsSync(join(dist, 'chunk-a.js'))).toBe(true);
  expect(readFileSync(join(dist, '.npmignore'), 'utf8')).not.toContain('chunk-a');

  build('c');
  expect(['a', 'b', 'c'].map((version) => existsSync(join(dist, `chunk-${version}.js`)))).toEqual([false, true, true]);
});
