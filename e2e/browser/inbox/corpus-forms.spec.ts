// Forms that other people made, each deployed as it is, filled in and completed from the inbox.
import { existsSync, readdirSync, readFileSync } from 'node:fs';
import { join } from 'node:path';
import type { Json, Variables } from '@millrace/api';
import type { Locator } from '@playwright/test';
import { ROOT } from '../../../scripts/workspaces.mjs';
import { Desk } from '../forms/desk.ts';
import { expect, test } from '../support/index.ts';

const CORPUS = join(ROOT, '../shared/corpus');
const TEXTS = ['Sample', '12', 'true', 'C-12'];

interface Component {
  type: string;
  key?: string;
  readonly?: boolean;
  disabled?: boolean;
  values?: { value: Json }[];
  validate?: { pattern?: string };
}

test.skip(!existsSync(CORPUS), 'There is no ../shared/corpus.');

const read = (name: string) => readFileSync(join(CORPUS, name), 'utf8');
const namesEnding = (ending: string) =>
  readdirSync(CORPUS, { recursive: true, encoding: 'utf8' }).filter((name) => name.endsWith(ending));

/** Decided without Millrace's own check, so that a form that it wrongly refuses fails the test. */
function isFormJs(content: string) {
  try {
    return JSON.parse(content).type === 'default';
  } catch {
    return false;
  }
}

const textFor = ({ validate }: Component) => TEXTS.find((text) => new RegExp(validate?.pattern ?? '').test(text));

const sampleFor = (component: Component): Json => {
  const { type, values } = component;
  if (type === 'number') return 12;
  if (type === 'checkbox') return true;
  if (values) return type === 'checklist' ? values.map(({ value }) => value) : (values.at(-1)?.value ?? null);
  return textFor(component) ?? null;
};

function samples(fields: Component[]): Variables {
  const variables: Variables = {};
  for (const field of fields) {
    const [name = '', ...outer] = String(field.key).split('.').toReversed();
    const holder = outer.reduceRight((object, step) => (object[step] ??= {}) as Variables, variables);
    holder[name] = sampleFor(field);
  }
  return variables;
}

async function enter(field: Locator, component: Component) {
  const { type, values = [] } = component;
  if (type === 'select') await field.getByRole('combobox').selectOption({ index: values.length });
  else if (type === 'radio') await field.getByRole('radio').last().check();
  else if (type.startsWith('check')) for (const box of await field.getByRole('checkbox').all()) await box.check();
  else await field.getByRole('textbox').fill(type === 'number' ? '12' : (textFor(component) ?? ''));
}

async function completeEach(desk: Desk, forms: [name: string, content: string][], isEmbedded = false) {
  const page = await desk.site.open(desk.clerk, '/inbox');
  for (const [name, content] of forms) {
    await test.step(name, async () => {
      const components: Component[] = JSON.parse(content).components;
      const fields = components.filter(({ key, type }) => key && type !== 'button');

      const locked = fields.filter(({ readonly, disabled }) => readonly || disabled);
      const { key, result } = await desk.give(content, samples(locked), isEmbedded);
      const { answers } = await desk.clerk.call('getTask', { id: key });
      await page.goto(desk.site.url(`/inbox/${key}`));

      // A simple approval's field has become buttons.
      const answer = answers.find(({ variables }) =>
        Object.entries(variables).every(([key, value]) => samples(fields)[key] === value),
      );
      const drawn = fields.filter((field) => !(String(field.key) in (answer?.variables ?? {})));
      const form = page.getByRole('form', { name: 'Fill in' });
      if (components.length > fields.length - drawn.length) await expect(form).toBeVisible();
      await expect(form.locator('[data-path], .form-fact')).toHaveCount(drawn.length);
      await expect(form.locator('.fjs-form-field-text')).toHaveCount(
        components.filter(({ type }) => type === 'text').length,
      );
      for (const field of drawn)
        if (!locked.includes(field)) await enter(form.locator(`[data-path="${field.key}"]`), field);
      await page
        .getByRole('group', { name: 'Decide' })
        .getByRole('button', { name: answer?.label ?? 'Complete' })
        .click();

      expect(await result()).toEqual(samples(fields));
    });
  }
}

test('every form-js file of the corpus renders and submits, and any other .form file is refused', async ({ site }) => {
  const files = namesEnding('.form').map((name): [string, string] => [name, read(name)]);
  const valid = files.filter(([, content]) => isFormJs(content));
  expect(valid.length).toBeGreaterThan(0);
  await completeEach(await Desk.at(site), valid);
  for (const [name, content] of files.filter((file) => !valid.includes(file))) {
    await expect(site.client.deploy([{ name: 'other.form', content }]), name).rejects.toThrow(/JSON|form-js/);
  }
  console.log(`${valid.length} of ${files.length} .form files are form-js forms, and were submitted.`);
});

test('so does every form inside one of its diagrams', async ({ site }) => {
  const page = await site.open(undefined, '/sign-in');
  const textOf = (xml: string) =>
    page.evaluate(
      (inner) => new DOMParser().parseFromString(`<a>${inner}</a>`, 'text/xml').documentElement.textContent,
      xml,
    );
  const found: [string, string][] = [];
  for (const name of namesEnding('.bpmn')) {
    for (const [, xml = ''] of read(name).matchAll(/<zeebe:userTaskForm[^>]*>(.*?)<\/zeebe:userTaskForm>/gs)) {
      const content = await textOf(xml);
      if (isFormJs(content)) found.push([name, JSON.stringify(JSON.parse(content))]);
    }
  }
  const distinct = found.filter(([, content], index) => found.findIndex(([, other]) => other === content) === index);
  expect(distinct.length).toBeGreaterThan(0);
  await completeEach(await Desk.at(site), distinct, true);
  console.log(`${found.length} embedded forms, ${distinct.length} of them distinct, were submitted.`);
});
