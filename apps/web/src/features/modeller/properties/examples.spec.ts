import { readdirSync, readFileSync } from 'node:fs';
import { expect, it } from 'vitest';
import { Panel } from './spec-support.ts';

const EXAMPLES = new URL('../../../../../../processes/', import.meta.url);
const FILES = readdirSync(EXAMPLES, { recursive: true, encoding: 'utf8' }).filter((path) => path.endsWith('.bpmn'));

it('finds the examples', () => {
  expect(FILES.length).toBeGreaterThan(3);
});

it.each(FILES)('shows every setting of %s as a choice that it offers, and none as left over', async (path) => {
  const xml = readFileSync(new URL(path, EXAMPLES), 'utf8');
  const panel = await Panel.on(xml);
  const { processes } = await panel.read();

  for (const id of processes.flatMap(({ nodes, flows }) => [...nodes.keys(), ...flows.keys()])) {
    for (const setting of panel.select(id).settings()) {
      expect(setting.key, id).not.toBe('unused');
      if (setting.kind !== 'field' || setting.control.kind !== 'choice') continue;
      expect(
        setting.control.options.map(({ value }) => value),
        `${id} ${setting.key}`,
      ).toContain(setting.value);
    }
  }
});
