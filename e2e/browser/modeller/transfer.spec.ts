import { mkdirSync, readFileSync, writeFileSync } from 'node:fs';
import { join } from 'node:path';
import type { Page } from '@playwright/test';
import { unzipSync, zipSync } from 'fflate';
import { expect, expectAccessible, expectNoOverflow, test } from '../support/index.ts';
import { Drawing } from './drawing.ts';
import { exampleFiles, openFile } from './support.ts';

async function drop(page: Page, files: Record<string, Uint8Array>): Promise<void> {
  const dataTransfer = await page.evaluateHandle(
    (all) => {
      const transfer = new DataTransfer();
      for (const [name, bytes] of all) transfer.items.add(new File([new Uint8Array(bytes)], name));
      return transfer;
    },
    Object.entries(files).map(([name, bytes]) => [name, [...bytes]] as const),
  );
  await page.getByRole('main').dispatchEvent('dragover', { dataTransfer });
  await expect(page.getByText('Drop to import')).toBeVisible();
  await page.getByRole('main').dispatchEvent('drop', { dataTransfer });
}

async function choose(page: Page, action: string): Promise<void> {
  await page.getByRole('button', { name: 'More actions' }).click();
  await page.getByRole('menuitem', { name: action }).click();
}

test('a zip becomes a project, and its export passes `millrace test` and `millrace deploy`', async ({
  site,
  server,
}, info) => {
  const page = await site.open(await site.person('analyst', { roles: ['analyst'] }), '/modeller');
  const dialog = page.getByRole('dialog');
  const example = exampleFiles('invoice-batch');

  await test.step('a dropped zip, with a diagram in UTF-16 that has no layout', async () => {
    const entries = Object.entries(example).map(([name, text]) => [
      `${name.endsWith('.yaml') ? 'scenarios/' : ''}${name}`,
      Buffer.from(text),
    ]);
    const bare = example['invoice-batch.bpmn'].replace(/<bpmndi:BPMNDiagram.*<\/bpmndi:BPMNDiagram>/s, '');
    const zip = zipSync({
      ...Object.fromEntries(entries),
      'invoice-batch.bpmn': Buffer.from(`\uFEFF${bare}`, 'utf16le'),
    });
    await expect(page.getByText('No projects yet')).toBeVisible();
    await drop(page, { 'Invoices.zip': zip, 'notes.txt': Buffer.from('Ask finance') });
    await expect(dialog).toContainText('notes.txtIt is not BPMN, DMN, a form or a scenario.');
    await dialog.getByRole('button', { name: 'Import' }).click();
    await expect(page.getByText('invoice-batch.bpmn had no layout, so it was given one.')).toBeVisible();
    await Drawing.on(page);
  });

  await test.step('a picked file replaces another, and scenarios follow a file’s new name', async () => {
    const picking = page.waitForEvent('filechooser');
    await choose(page, 'Import files…');
    const buffer = Buffer.from(example['invoice-customer.bpmn'].replace('Invoice a customer', 'Bill a customer'));
    await (await picking).setFiles({ name: 'invoice-customer.bpmn', mimeType: 'text/xml', buffer });
    await expect(dialog.getByRole('radio', { name: /^Replace/ })).toBeChecked();
    await expectAccessible(page);
    await dialog.getByRole('button', { name: 'Import' }).click();
    await expect(page.getByRole('heading', { level: 1 })).toContainText('invoice-customer.bpmn');
    await choose(page, 'Rename the file');
    await dialog.getByLabel('Name').fill('../Kunde: Müller');
    await page.keyboard.press('Enter');
    await expect(dialog).toHaveCount(0);
    await openFile(page, '-Kunde- Müller.bpmn');
  });

  await test.step('the export', async () => {
    const downloading = page.waitForEvent('download');
    await choose(page, 'Export the project as a zip');
    const download = await downloading;
    expect(download.suggestedFilename()).toBe('Invoices.zip');
    const folder = info.outputPath('unpacked');
    mkdirSync(folder, { recursive: true });
    for (const [name, bytes] of Object.entries(unzipSync(readFileSync(await download.path()))))
      writeFileSync(join(folder, name), bytes);
    expect(readFileSync(join(folder, '-Kunde- Müller.bpmn'), 'utf8')).toContain('Bill a customer');
    expect(readFileSync(join(folder, 'invoice-batch.bpmn'), 'utf8')).toContain('BPMNShape');
    const [tested, deployed] = await Promise.all([
      server.run(['test', folder]),
      server.run(['deploy', folder], { env: { MILLRACE_NAMESPACE: site.namespace } }),
    ]);
    expect(tested.stdout).toContain('3 passed, 0 failed');
    expect(deployed).toMatchObject({ code: 0, stdout: expect.stringContaining('invoice-customer') });
  });

  await test.step('on a phone, the project goes to the bin and comes back', async () => {
    await page.setViewportSize({ width: 390, height: 844 });
    await expectNoOverflow(page);
    await choose(page, 'Move the project to the bin');
    await page.getByRole('link', { name: 'Bin' }).click();
    await expectNoOverflow(page);
    await page.getByRole('button', { name: 'Take out Invoices' }).click();
    await page.getByRole('link', { name: 'Projects' }).click();
    await expect(page.getByRole('link', { name: /Invoices/ })).toContainText('2 diagrams · 3 scenarios');
  });
});
