import { readBpmn, type FlowNode } from '@millrace/bpmn';
import { parseXml } from '@millrace/xml';
import type { Locator, Page } from '@playwright/test';
import { diagramOf } from '../../bench/modeller/diagram.mjs';
import { expect, expectAccessible, MARKUP, test } from '../support/index.ts';
import { Drawing } from './drawing.ts';
import { openFile, openProject, saveNow, type OpenProject } from './support.ts';

const flows = (...ids: string[]): string =>
  ids
    .slice(1)
    .map((to, index) => `<sequenceFlow id="to-${to}" sourceRef="${ids[index]}" targetRef="${to}"/>`)
    .join('');

const ORDER = `<definitions xmlns="http://www.omg.org/spec/BPMN/20100524/MODEL" xmlns:zeebe="http://camunda.org/schema/zeebe/1.0" id="file">
  <process id="order" name="Order" isExecutable="true">
    <startEvent id="start"/>
    <businessRuleTask id="rate" name="Rate the risk"/>
    <userTask id="review" name="Review the order"/>
    <boundaryEvent id="nudge" attachedToRef="review" cancelActivity="false"><timerEventDefinition/></boundaryEvent>
    <serviceTask id="charge" name="Charge the card"/>
    <serviceTask id="book" name="Book the courier">
      <extensionElements><zeebe:taskDefinition type="book-courier"/></extensionElements>
    </serviceTask>
    <receiveTask id="wait" name="Wait for delivery"/>
    ${flows('start', 'rate', 'review', 'charge', 'book', 'wait')}
  </process>
  <message id="delivered" name="Delivered"/>
</definitions>`;

function panelOf(page: Page): { panel: Locator } & Record<'field' | 'button', (name: string) => Locator> {
  const panel = page.getByRole('tabpanel', { name: 'Properties' });
  return {
    panel,
    // A list of suggestions may have the label of its field.
    field: (name) => panel.getByLabel(name, { exact: true }).and(panel.locator(':not([role=listbox])')),
    button: (name) => panel.getByRole('button', { name }),
  };
}

async function savedNodes({ page, saved }: OpenProject): Promise<Record<string, FlowNode>> {
  await saveNow(page);
  const [process] = readBpmn(parseXml((await saved('order.bpmn')) ?? '')).processes;
  return Object.fromEntries(process?.nodes ?? []);
}

async function addressOf({ page }: OpenProject, name: string): Promise<RegExp> {
  const link = page.getByRole('navigation', { name: 'Files' }).getByRole('link', { name });
  return new RegExp((await link.getAttribute('href'))?.split('?')[0] ?? name);
}

test('an analyst mends problems at their fields, and nothing that is typed is lost', async ({ site }) => {
  const project = await openProject(site, { 'order.bpmn': ORDER });
  const { page } = project;
  const drawing = await Drawing.on(page);
  const { panel, field, button } = panelOf(page);

  await test.step('a problem leads to its field, where what exists can be picked', async () => {
    await drawing.showTab('Problems');
    await drawing.problems('NO_JOB_TYPE').click();
    await expect(field('Job type')).toBeFocused();
    await expect(field('Job type')).toHaveAccessibleDescription(/^Error: Give it a job type/);
    await panel.getByRole('option', { name: 'book-courier' }).click();
    await expect(field('Job type')).toHaveValue('book-courier');
    await field('Job type').blur();
  });

  await test.step('a visit to a field is one step of undo, also while typing', async () => {
    await field('Job type').selectText();
    await page.keyboard.type('charge-card');
    await page.keyboard.press('ControlOrMeta+z');
    await expect(field('Job type')).toHaveValue('book-courier');
    await page.keyboard.press('ControlOrMeta+Shift+z');
    await expect(field('Job type')).toHaveValue('charge-card');
    await page.keyboard.press('Tab');
  });

  await test.step('retries are said in words, and their problem unfolds its section', async () => {
    await button('Retries').click();
    await field('Attempts').fill('5');
    await field('First pause').pressSequentially('8');
    await field('Length of pauses').selectOption('Exact');
    await expect(panel.getByText('Tries 5 times over about 2 minutes.')).toBeVisible();
    await expect(button('Time limits')).toContainText('1 problem');
    await drawing.showTab('Problems');
    await drawing.problems('RETRIES_WITHOUT_DEADLINE').click();
    await expect(field('Limit for all attempts')).toBeFocused();
    await page.keyboard.type('1.5');
  });

  await test.step('rows, formulas and ids', async () => {
    await button('Inputs and outputs').click();
    await button('Add input').click();
    await page.keyboard.type('amount');
    await field('Value').pressSequentially('total * 2');
    await field('Name').fill(MARKUP);
    await expect(drawing.element('charge')).toContainText(MARKUP.slice(0, 4));
    await button('Details').click();
    await field('Id').fill('book');
    await expect(field('Id')).toHaveAccessibleDescription(/Another element has this id. The id is still charge/);
    await expectAccessible(page);
    await page.keyboard.type('-payment');
    await expect(drawing.element('book-payment')).toBeVisible();
  });

  await test.step('a message that is typed past the name of another leaves that one alone', async () => {
    await drawing.element('wait').click();
    await field('Message name').pressSequentially('Delivered late');
    await field('Matched by').pressSequentially('orderId');
  });

  await test.step('a cycle shows its firings', async () => {
    await drawing.select('nudge');
    await field('Fires').selectOption('Again and again');
    await field('Every').fill('1');
    await field('Every: unit').selectOption('month');
    await field('Number of times').fill('2');
    await field('First at (optional)').fill('2090-01-31T09:00');
    await expect(field('Schedule')).toHaveAccessibleDescription(/fires 2 times.*31 Jan 2090.*9:00.*28 Feb 2090/);
    await expectAccessible(page);
  });

  await test.step('an equals sign begins a formula, and a name counts before it is confirmed', async () => {
    await drawing.select('review');
    await field('Assign straight to').pressSequentially('=manager');
    await expect(button('Use a formula for Assign straight to')).toHaveAttribute('aria-pressed', 'true');
    await page.keyboard.press('ControlOrMeta+z');
    await expect(button('Use a formula for Assign straight to')).toHaveAttribute('aria-pressed', 'false');
    await page.keyboard.press('ControlOrMeta+y');
    await expect(field('Assign straight to')).toBeFocused();
    await field('Groups').pressSequentially('finance,sales');
    await expectAccessible(page);
  });

  expect(await savedNodes(project)).toMatchObject({
    'book-payment': {
      name: MARKUP,
      inputs: [{ target: ['amount'], source: { source: 'total * 2' } }],
      job: {
        type: 'charge-card',
        retry: { maxAttempts: 5, initialIntervalMs: 8000, jitter: 'none' },
        timeouts: { scheduleToCloseMs: 5_400_000 },
      },
    },
    wait: { triggers: [{ name: 'Delivered late', correlationKey: { source: 'orderId' } }] },
    nudge: { triggers: [{ form: 'cycle', value: 'R2/2090-01-31T09:00:00[Europe/London]/P1M' }] },
    review: { assignment: { assignee: { source: 'manager' }, candidateGroups: 'finance, sales' } },
  });
  expect((await project.saved('order.bpmn'))?.match(/<message id="[^"]+" name="[^"]+"/g)).toEqual([
    '<message id="delivered" name="Delivered"',
    expect.stringContaining('name="Delivered late"'),
  ]);

  await test.step('a task makes its form and its decision, and leads to them', async () => {
    await page.keyboard.press('Tab');
    await button('New form').click();
    await expect(page).toHaveURL(await addressOf(project, 'review-the-order.form'));
    await page.goBack();
    await expect(field('Form')).toHaveValue('review-the-order');
    await button('Open form').click();
    await expect(page).toHaveURL(await addressOf(project, 'review-the-order.form'));

    await openFile(page, 'order.bpmn');
    await (await Drawing.on(page)).select('rate');
    await button('New decision table').click();
    await expect(page).toHaveURL(await addressOf(project, 'rate-the-risk.dmn'));
  });

  expect(await savedNodes(project)).toMatchObject({
    review: { form: { id: 'review-the-order' } },
    rate: { decisionId: 'rate-the-risk', resultVariable: 'rateTheRisk' },
  });
});

const CLAIM = `<definitions xmlns="http://www.omg.org/spec/BPMN/20100524/MODEL" xmlns:zeebe="http://camunda.org/schema/zeebe/1.0" id="file">
  <collaboration id="pools"><participant id="office" name="Office" processRef="claim"/></collaboration>
  <process id="claim" isExecutable="true">
    <extensionElements>
      <zeebe:userTaskForm id="old">{"components":[{"type":"checkbox","key":"agreed","label":"Agreed"}]}</zeebe:userTaskForm>
    </extensionElements>
    <startEvent id="start"/><exclusiveGateway id="large"/><endEvent id="done" name="Done"/>
    <userTask id="check" name="Check">
      <extensionElements>
        <zeebe:formDefinition formKey="camunda-forms:bpmn:old"/><zeebe:taskDefinition type="left-over"/>
      </extensionElements>
    </userTask>
    ${flows('start', 'large', 'check')}${flows('large', 'done')}
  </process>
</definitions>`;

test("an analyst completes another tool's diagram from its pool and its gateway", async ({ site }) => {
  const project = await openProject(site, { 'order.bpmn': CLAIM }, { search: '?element=office' });
  const { page, saved, analyst, projectId: id } = project;
  await analyst.call('saveProjectSample', { id, body: { processId: 'claim', variables: { amount: 500 } } });
  await page.reload();
  const drawing = await Drawing.on(page);
  const { panel, field, button } = panelOf(page);

  await field('Pool name').pressSequentially('Head ');
  await field('Process id').fill('expense');
  await field('People can request it').check();
  await expect(drawing.element('office')).toContainText('Head');

  await drawing.select('large');
  const path = (name: string): Locator => panel.getByRole('group', { name });
  await path('To Check').getByRole('textbox').pressSequentially('amount > 100');
  // The sample data has followed the process to its new id.
  await expect(path('To Check').getByRole('textbox')).toHaveAccessibleDescription(/true/);
  await path('To Done').getByRole('checkbox').check();
  await button('Move up To Done').click();
  await expect(drawing.element('to-done').locator('.djs-visual > path')).toHaveAttribute('style', /marker-start/);
  await expectAccessible(page);

  await drawing.select('check');
  await button('Remove task definition: left-over').click();
  await expect(button('Settings with no effect')).toBeHidden();
  await button('Repetition').click();
  await field('Runs').selectOption('For each item, one by one');
  await expect(drawing.element('check').locator('[data-marker=sequential]')).toBeVisible();
  await field('List of items').pressSequentially('lines');
  await button('Make it a form file').click();
  await expect(page).toHaveURL(await addressOf(project, 'check.form'));

  expect(await savedNodes(project)).toMatchObject({
    expense: { kind: 'process' },
    large: { outgoing: [{ isDefault: true }, { condition: { source: 'amount > 100' } }] },
    check: { form: { id: 'check' }, loop: { sequential: true, source: { collection: { source: 'lines' } } } },
  });
  expect(await saved('order.bpmn')).not.toContain('left-over');
  expect(JSON.parse((await saved('check.form')) ?? '')).toMatchObject({ id: 'check', components: [{ key: 'agreed' }] });
});

test('in a large diagram, what is typed is held back, and still undone, saved and kept through a reload', async ({
  site,
}) => {
  const { page, saved } = await openProject(site, { 'large.bpmn': diagramOf(160) }, { search: '?element=step-1' });
  const name = page.getByRole('textbox', { name: 'Name', exact: true });

  await name.fill('Undone');
  await page.keyboard.press('ControlOrMeta+z');
  await expect(name).toHaveValue('Step number 1 of the process');

  await name.fill('Sign ');
  await expect(page.locator('.djs-element[data-element-id="step-1"]')).toContainText('Sign');
  await name.pressSequentially('the contract');
  await saveNow(page);
  expect(await saved('large.bpmn')).toContain('name="Sign the contract"');

  await name.fill('Typed last');
  await page.reload();
  await expect(name).toHaveValue('Typed last');
});
