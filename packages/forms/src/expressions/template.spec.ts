import { expect, it } from 'vitest';
import { Evaluator } from './evaluator.ts';
import { renderTemplate } from './template.ts';

const VALUES = { yes: true, no: false, name: 'a', items: [1, 'x'], rows: [{ n: 1 }, { n: 2 }], tricky: '{{name}}' };

it.each([
  ['={{', '⚠'],
  ['=name + "!"', '<a!>'],
  ['{{name}} {{= 0.1 + 0.2}}{{}}{{missing}} {{name +}}', '<a> <0.3> ⚠'],
  ['{{tricky}}', '<{{name}}>'],
  ['{{#if yes}}\none\n{{/if}}\n{{#if no}}two{{/if}}\nend', 'one\nend'],
  ['{{#loop items}}\n- {{this}}\n{{/loop}}\nend', '- <1>\n- <x>\nend'],
  ['{{#loop rows}}{{#if n > 1}}{{n}}{{name}}{{parent.name}}{{/if}}{{/loop}}', '<2><a>'],
  ['{{#loop name}}{{this}}{{/loop}}{{#loop missing}}x{{/loop}}', '<a>'],
  ['open {{ name', 'open {{ name'],
])('renders %j', (template, expected) => {
  expect(renderTemplate(template, VALUES, new Evaluator(0), (text) => `<${text}>`)).toBe(expected);
});
