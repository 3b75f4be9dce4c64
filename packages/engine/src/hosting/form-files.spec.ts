import { expect, it } from 'vitest';
import { readResources } from './resources.ts';

const FORM = '{"type": "default", "components": []}';

function read(name: string, text: string) {
  const [reading] = readResources([{ name, content: new TextEncoder().encode(text) }], 0);
  return { ids: reading?.forms.map(({ id }) => id), codes: reading?.problems.map(({ code }) => code) };
}

it('names a form without an id by its file', () => {
  expect(read('forms/first-step.form', `\uFEFF${FORM}\r\n`)).toEqual({ ids: ['first-step'], codes: [] });
  expect(read('first-step.json', FORM)).toEqual({ ids: [], codes: ['FORM_WITHOUT_ID'] });
});

it.each([`// A comment\n${FORM}`, `\`\`\`json\n${FORM}\n\`\`\``])('blames the JSON, not XML, for %j', (text) => {
  expect(read('a.form', text).codes).toEqual(['MALFORMED_JSON']);
});
