import { catching, definitions, element, flows, gateway, job, on } from '@millrace/engine/diagrams';
import { processOf, sequence, start } from '@millrace/engine/diagrams';
import type { Locator, Page } from '@playwright/test';
import { expect, expectAccessible, expectNoOverflow, MARKUP, test } from '../support/index.ts';
import { Drawing } from './drawing.ts';
import { exampleFiles, openFile, openProject } from './support.ts';

const side = (page: Page): Locator => page.getByRole('region', { name: 'Try it' });
const story = (page: Page): Locator => page.getByRole('log', { name: 'What happened' });
const button = (within: Page | Locator, name: string | RegExp): Locator =>
  within.getByRole('button', { name, exact: true });
const mark = (page: Page, name: string | RegExp): Locator => page.getByRole('img', { name });

async function claim(page: Page): Promise<void> {
  await page.getByLabel('What was it for?').fill(MARKUP);
  await page.getByRole('textbox', { name: 'Amount' }).fill('400');
  await page.getByLabel('Category').selectOption('Travel');
  await page.getByLabel('I have a receipt').check();
  await button(side(page), 'Start').click();
}

test('an analyst tries a claim, goes back, and keeps the run as a scenario', async ({ site }) => {
  const { page, saved } = await openProject(site, exampleFiles('expense-approval'), { search: '?mode=try' });

  await test.step('starts from the form, which is checked', async () => {
    await button(side(page), 'Start').click();
    await expect(page.getByRole('textbox', { name: 'Amount' })).toHaveAttribute('aria-invalid', 'true');
    await claim(page);
    await expect(mark(page, '1 token at Review the claim')).toBeVisible();
    await expect(story(page)).toContainText(/decided: .*review.*Rule \d+ matched for/);
    await expect(page.getByRole('region', { name: 'Variables' })).toContainText(MARKUP);
    await expect(page.locator('[data-trip]')).toHaveCount(0);
    await expectAccessible(page);
  });

  await test.step('skips time, and steps back', async () => {
    await button(page, 'Skip to it: After 7 days').click();
    await expect(story(page)).toContainText('“Review the claim” was interrupted.');
    await expect(mark(page, '2 tokens at Remind the reviewers')).toBeVisible();
    await page.keyboard.press(',');
    await expect(mark(page, '1 token at Review the claim')).toBeVisible();
  });

  await test.step('is kept from deciding their own claim', async () => {
    await page.getByLabel('Approve', { exact: true }).check();
    await page.getByRole('combobox', { name: 'As', exact: true }).fill('requester');
    await page.keyboard.press('Tab');
    await button(page, 'Complete task').click();
    await expect(side(page).getByRole('alert')).toContainText('requester took part in another step');
    await page.reload();
    await expect(page.getByLabel('Approve', { exact: true })).toBeChecked();
    await button(page, 'Complete task').click();
  });

  await test.step('fails a job, and resolves its incident', async () => {
    await side(page).getByText('Fails').click();
    await button(page, 'Fail job').click();
    await expect(mark(page, 'Incident at Pay the claim')).toBeVisible();
    await expectAccessible(page);
    await button(page, 'Resolve').click();
    await button(page, 'Complete job').click();
    await expect(side(page)).toContainText('The run has ended');
  });

  await test.step('saves it', async () => {
    await button(page, 'Save as scenario').click();
    await page.getByRole('textbox', { name: 'Name' }).fill('paid at last');
    await page.keyboard.press('Enter');
    await expect.poll(() => saved('paid-at-last.yaml')).toContain('- resolve: { element: pay-claim }');
    await button(page, 'Run scenarios').click();
    await expect(page.getByRole('heading', { name: 'All 7 scenarios pass' })).toBeVisible();
  });

  await test.step('edits its text, and replays what fails', async () => {
    await button(page, 'paid at last').click();
    const reading = page.getByRole('region', { name: 'Scenario' });
    await expect(reading).toContainText('Complete “Review the claim” as');
    await expect(page.locator('.djs-element[data-element-id="claim-refused"]')).toHaveClass(/tone-faded/);
    await expect(page.getByText(/Not reached: .*“Claim refused”/)).toBeVisible();
    await page.getByText('Text', { exact: true }).click();
    await page.getByRole('textbox', { name: 'The scenario as text' }).press('ControlOrMeta+End');
    await page.keyboard.insertText('  - expect: { actve: [pay-claim] }');
    await expect(reading).toContainText(/Line \d+: "actve" is not a known key/);
    await page.keyboard.press('ControlOrMeta+z');
    await page.keyboard.insertText('  - expect: { active: [pay-claim] }');
    await expect(reading).toContainText('It should wait at “Pay the claim”, but waits at nothing.');
    await expectAccessible(page);
    await button(page, 'Replay up to step 1').click();
    await expect(side(page)).toContainText('Step 1 of 5');
    await button(page, 'Step forward').click();
    await expect(mark(page, '1 token at Pay the claim')).toBeVisible();
  });
});

const SPIN = definitions(
  processOf(
    'spin',
    sequence(start('start', on.message('go')), job('first'), catching('pause', on.timer('PT36H')), job('wind')) +
      [element('task', 'turn'), gateway('exclusive', 'again'), flows('wind turn again turn')].join(''),
  ),
);
const BROKEN = definitions(processOf('broken', sequence(start('start'), element('serviceTask', 'untyped'))));

test('tokens move into a called process, and a faulty diagram says what is wrong', async ({ site }) => {
  const files = { ...exampleFiles('invoice-batch'), 'spin.bpmn': SPIN, 'broken.bpmn': BROKEN };
  const browser = { reducedMotion: 'no-preference', colorScheme: 'dark' } as const;
  const { page } = await openProject(site, files, { file: 'mixed-month.yaml', browser });

  await button(page, 'Replay up to step 2').click();
  await expect(mark(page, '4 tokens at Price the usage')).toBeVisible();
  await button(page, /Price the usage \(Customer: c-3\)/).click();
  await page.getByRole('textbox', { name: 'Amount' }).fill('12');
  const trip = page.waitForFunction(() => document.querySelector('[data-trip="anything-owed-to-issue-invoice"]'));
  await button(page, 'Complete job').click();
  await trip;
  await expect(mark(page, '1 token at Issue the invoice')).toBeVisible();
  await expect(story(page)).toContainText('Complete “Price the usage” (Customer: c-3)');
  await button(page, /^Issue the invoice/).click();
  await side(page).getByText('Throws an error').click();
  await expect(side(page)).toContainText('Caught by “No billing address”.');
  await expectAccessible(page);
  await button(page, 'Throw error').click();
  await expect(mark(page, 'Unbillable is done')).toBeVisible();
  await page.setViewportSize({ width: 390, height: 844 });
  await expectNoOverflow(page);
  await page.setViewportSize({ width: 1440, height: 900 });

  await openFile(page, 'spin.bpmn');
  await button(page, 'Try it').click();
  await button(page, 'Send message').click();
  await button(page, 'Complete job').click();
  await expect(side(page)).toContainText('Timer in 1 day 12 hours');
  await button(page, 'Skip time').click();
  await page.getByLabel('How long').fill('2');
  await page.keyboard.press('Enter');
  await button(page, 'Complete job').click();
  await expect(side(page).getByRole('alert')).toContainText('It keeps going round “turn” and “again”.');

  await button(page, 'Edit').click();
  await (await Drawing.on(page)).remove('first');
  await button(page, 'Try it').click();
  await expect(side(page)).toContainText('Your run fits the diagram up to step 1. Next came: Complete “first”.');
  await expect(mark(page, '1 token at pause')).toBeVisible();

  await openFile(page, 'broken.bpmn');
  await button(page, 'Try it').click();
  await expect(page.getByRole('heading', { name: 'Mend this problem first' })).toBeVisible();
  await expect(mark(page, 'Problem at untyped')).toBeVisible();
  await button(page, 'Show in broken.bpmn').click();
  await expect(page).toHaveURL(/element=untyped/);
});
