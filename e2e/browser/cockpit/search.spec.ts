import { text } from 'node:stream/consumers';
import type { Page } from '@playwright/test';
import { expect, expectAccessible, expectNoOverflow, MARKUP, test } from '../support/index.ts';

/** More than the first page holds. */
const CLAIMS = 130;

const DIAGRAM = `<definitions xmlns="http://www.omg.org/spec/BPMN/20100524/MODEL" targetNamespace="urn:specs"
    xmlns:zeebe="http://camunda.org/schema/zeebe/1.0" xmlns:millrace="urn:millrace:bpmn:1">
  <process id="claim" name="Insurance claim" isExecutable="true">
    <extensionElements>
      <millrace:searchAttribute name="amount" value="=amount" />
      <millrace:searchAttribute name="customer" value="=customer" />
    </extensionElements>
    <startEvent id="start" />
    <serviceTask id="assess" name="Assess the damage">
      <extensionElements><zeebe:taskDefinition type="assess" /></extensionElements>
    </serviceTask>
    <sequenceFlow id="in" sourceRef="start" targetRef="assess" />
  </process>
</definitions>`;

async function addCondition(page: Page, field: string, comparison: string, value: string) {
  await page.getByRole('button', { name: 'Add a condition' }).click();
  const dialog = page.getByRole('dialog');
  await dialog.getByLabel('Field').selectOption({ label: field });
  await dialog.getByLabel('Comparison').selectOption({ label: comparison });
  const input = dialog.getByLabel('Value', { exact: true }).first();
  await input.fill(value);
  await input.blur();
  await dialog.getByRole('button', { name: 'Add', exact: true }).click();
  await expect(dialog).toBeHidden();
}

test('a viewer writes and builds a filter, saves it, exports what it finds, and sees it change', async ({ site }) => {
  const claim = (number: number, customer = 'Harbour Stores') =>
    site.client.start({ workflowType: 'claim', workflowId: `claim-${number}`, input: { amount: number, customer } });
  await site.client.deploy([{ name: 'claim.bpmn', content: DIAGRAM }]);
  await claim(0);
  await Promise.all(Array.from({ length: CLAIMS - 2 }, (_, index) => claim(index + 1)));
  const { executionId } = await claim(900, `=O'Neil ${MARKUP}`);

  const page = await site.open(await site.person('viewer', { roles: ['viewer'] }), '/cockpit/instances');
  const filter = page.getByRole('textbox', { name: 'Filter' });
  const table = page.getByRole('table', { name: 'Instances' });
  const found = table.getByRole('link');
  const search = async (written: string) => {
    await filter.fill(written);
    await filter.press('Enter');
  };

  await test.step('the list goes on as it is scrolled', async () => {
    await expect(page.getByText(`${CLAIMS} instances`)).toBeVisible();
    await expect(table.getByRole('row').nth(1)).toHaveText(/claim-900.*Insurance claim v1.*Running.*Assess the damage/);
    await expect(table.getByRole('row').nth(1)).toContainText(MARKUP);
    await expect(page.getByRole('button', { name: 'Act on all' })).toHaveCount(0);
    await found.first().hover();
    await expect(async () => {
      await page.mouse.wheel(0, 20_000);
      await expect(found.last()).toHaveText('claim-0', { timeout: 500 });
    }).toPass();
    expect(await found.count()).toBeLessThan(CLAIMS / 2);
  });

  await test.step('a mistake is marked where it is', async () => {
    await search("workflowType = 'claim' AND amout > 5");
    await expect(page.getByRole('alert')).toContainText('At column 28 the filter needs a field');
    await expect(page.getByRole('alert').locator('mark')).toHaveText('amout');
    await search("workflowType = 'claim'");
  });

  await test.step('the builder quotes what is typed, and Back undoes it', async () => {
    await addCondition(page, 'amount', 'is over', '126');
    await expect(page.getByText('3 instances')).toBeVisible();
    await addCondition(page, 'customer', 'starts with', "=O'N");
    await expect(filter).toHaveValue("workflowType = 'claim' AND amount > 126 AND customer STARTS_WITH '=O''N'");
    await expect(found).toHaveText(['claim-900']);
    await page.goBack();
    await expect(page.getByRole('list', { name: 'Conditions' }).getByRole('listitem')).toHaveText([
      'Process is Insurance claim',
      'amount is over 126',
    ]);
    await expect(found).toHaveCount(3);
    await expectAccessible(page);
  });

  await test.step('a saved view brings it back', async () => {
    await page.getByRole('button', { name: 'Views' }).click();
    await page.getByRole('menuitem', { name: 'Save this view' }).click();
    await page.getByRole('dialog').getByLabel('Name').fill('Large claims');
    await page.getByRole('dialog').getByRole('button', { name: 'Save' }).click();
    await expect(page.getByRole('dialog')).toBeHidden();
    await page.getByRole('button', { name: 'Remove: amount is over 126' }).click();
    await expect(page.getByText(`${CLAIMS} instances`)).toBeVisible();
    await page.getByRole('button', { name: 'Views' }).click();
    await page.getByRole('menuitem', { name: 'Large claims' }).click();
    await expect(found).toHaveCount(3);
  });

  await test.step('the export holds the same, and no formula', async () => {
    const download = page.waitForEvent('download');
    await page.getByRole('link', { name: 'Export CSV' }).click();
    const lines = (await text(await (await download).createReadStream())).trimEnd().split('\r\n');
    expect(lines).toHaveLength(4);
    expect(lines[1]).toMatch(/^"claim-900",.*,900,"'=O'Neil /);
  });

  await test.step('a new match does not move the row under the pointer', async () => {
    await found.first().hover();
    await claim(901);
    await expect(page.getByText('4 instances')).toBeVisible();
    await expect(page.getByRole('button', { name: 'Show what has changed' })).toBeVisible();
    await expect(found.first()).toHaveText('claim-900');
    await page.mouse.move(0, 0);
    await expect(found.first()).toHaveText('claim-901');
  });

  await page.setViewportSize({ width: 390, height: 844 });
  await expectNoOverflow(page);
  await expect(found.nth(1)).toHaveAttribute('href', new RegExp(`/cockpit/instances/${executionId}$`));
});
