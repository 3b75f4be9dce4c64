import { readdirSync, readFileSync } from 'node:fs';
import { createRequire } from 'node:module';
import { dirname, join } from 'node:path';
import { expect, it } from 'vitest';
import { LABELS } from './messages.ts';

it('has in its catalogue every label of the installed bpmn-js', () => {
  const folder = join(dirname(createRequire(import.meta.url).resolve('bpmn-js/package.json')), 'lib/features');
  const sources = readdirSync(folder, { recursive: true, encoding: 'utf8' }).filter((path) => path.endsWith('.js'));
  const labels = sources.flatMap((path) =>
    [...readFileSync(join(folder, path), 'utf8').matchAll(/(?:translate\(|^ +label: )'([A-Z][^']*[^' ])'/gm)].map(
      ([, label]) => label,
    ),
  );
  expect(labels).toContain('Append task');
  expect(labels.filter((label) => !(label in LABELS))).toEqual([]);
});
