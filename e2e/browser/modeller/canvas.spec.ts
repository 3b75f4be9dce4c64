import { readFileSync } from 'node:fs';
import type { Page } from '@playwright/test';
import { expect, expectAccessible, expectNoOverflow, MARKUP, PHONE, test } from '../support/index.ts';
import { Drawing } from './drawing.ts';
import { openFile, openProject, saveNow } from './support.ts';

const diagram = (id: string, body: string, roots = ''): string => `<?xml version="1.0" encoding="UTF-8"?>
<definitions xmlns="http://www.omg.org/spec/BPMN/20100524/MODEL" xmlns:zeebe="http://camunda.org/schema/zeebe/1.0"
    xmlns:millrace="urn:millrace:bpmn:1" ${id === 'imported' ? 'xmlns:acme="urn:acme"' : ''} id="${id}-file" targetNamespace="urn:example">
  ${roots}
  <process id="${id}" isExecutable="true">
    ${body}
  </process>
</definitions>`;

const BLANK = diagram('blank', '<startEvent id="start" />');

const IMPORTED = diagram(
  'imported',
  `<startEvent id="start" />
    <sequenceFlow id="f1" sourceRef="start" targetRef="prüfen" />
    <!-- Agreed with the carrier -->
    <serviceTask id="prüfen" name="Check" acme:cost="12">
      <extensionElements>
        <zeebe:taskDefinition type="check" />
        <millrace:retry maxAttempts="1" />
        <millrace:owner group="ops" />
        <acme:audit level="high"><acme:note>Keep me</acme:note></acme:audit>
      </extensionElements>
    </serviceTask>
    <sequenceFlow id="f2" sourceRef="prüfen" targetRef="paid" />
    <receiveTask id="paid" name="Paid" messageRef="payment" />
    <sequenceFlow id="f3" sourceRef="paid" targetRef="call" />
    <callActivity id="call" name="${MARKUP.replaceAll('<', '&lt;')}">
      <extensionElements><zeebe:calledElement processId="blank" /></extensionElements>
    </callActivity>
    <textAnnotation id="remark"><text>Ask legal</text></textAnnotation>`,
  '<message id="payment" name="payment-received" />',
);

async function exported(page: Page, format: string): Promise<{ name: string; bytes: Buffer }> {
  await page.getByRole('button', { name: 'Export the diagram' }).click();
  const [download] = await Promise.all([
    page.waitForEvent('download'),
    page.getByRole('menuitem', { name: format }).click(),
  ]);
  return { name: download.suggestedFilename(), bytes: readFileSync(await download.path()) };
}

test('a diagram is drawn by keyboard, shows its problems, and deploys once it is clean', async ({ site }) => {
  const { page, saved } = await openProject(site, { 'blank.bpmn': BLANK }, { search: '?panel=problems' });
  const drawing = await Drawing.on(page);
  await expect(page.getByText('No problems', { exact: true })).toBeVisible();

  await test.step('the menus offer only what runs', async () => {
    await drawing.canvas.press('j');
    await expect(page).toHaveURL(/element=start/);
    await drawing.canvas.press('a');
    const menu = page.locator('.djs-popup');
    await expect(menu.getByText('User task')).toHaveCount(1);
    await expect(menu.getByText(/boundary event|Cancel end event/)).toHaveCount(0);
    await page.keyboard.type('gateway');
    await expect(menu.getByText('Inclusive gateway')).toHaveCount(1);
    await expect(menu.getByText('Complex gateway')).toHaveCount(0);
    await page.keyboard.press('Escape');
  });

  await test.step('ids follow first names, and stay after that', async () => {
    expect(await drawing.append('start', 'Service task', 'Charge the card')).toBe('charge-the-card');
    expect(await drawing.append('charge-the-card', 'End event', 'Done')).toBe('done');
    expect(await drawing.rename('charge-the-card', 'Charge')).toBe('charge-the-card');
  });

  await test.step('a task takes two boundary events', async () => {
    const undo = await drawing.append('charge-the-card', 'Compensation boundary event');
    await drawing.append(undo, 'Manual task', 'Refund');
    await drawing.append('charge-the-card', 'Error boundary event', 'Declined');
    await drawing.connect('declined', 'Done');
    await expect.poll(() => saved('blank.bpmn')).toMatch(/sourceRef="declined" targetRef="done"/);
    expect(await saved('blank.bpmn')).toMatch(/manualTask id="refund" name="Refund" isForCompensation="true"/);
  });

  await test.step('a problem is marked, is what the server says, and leads to its field', async () => {
    await expect(drawing.problems()).toHaveText([/Charge.*has no job type.*Give it a job type\.$/]);
    await expect(page.locator('[data-container-id=charge-the-card]').getByLabel('1 error')).toBeVisible();
    await expectAccessible(page);
    const content = (await saved('blank.bpmn')) ?? '';
    await expect(site.client.deploy([{ name: 'blank.bpmn', content }])).rejects.toThrow(/has no job type/);
    await drawing.problems('NO_JOB_TYPE').click();
    await expect(drawing.element('charge-the-card')).toHaveClass(/selected/);
    await expect(page.getByLabel('Job type', { exact: true }).first()).toBeFocused();
  });

  await test.step('undo and redo carry the problems with them', async () => {
    await drawing.showTab('Problems');
    await drawing.replace('charge-the-card', 'Manual task');
    await expect(drawing.problems()).toHaveCount(0);
    await page.getByRole('tab', { name: 'Problems' }).press('ControlOrMeta+z');
    await expect(drawing.problems('NO_JOB_TYPE')).toBeVisible();
    await page.getByRole('button', { name: 'Redo' }).click();
    await expect(page.getByText('No problems', { exact: true })).toBeVisible();
  });

  await test.step('a name still being typed counts once the focus leaves', async () => {
    await drawing.select('done');
    await page.keyboard.press('e');
    await page.keyboard.press('ControlOrMeta+a');
    await page.keyboard.type('gi?j');
    await page.getByRole('tab', { name: 'Problems' }).click();
    await saveNow(page);
    const content = (await saved('blank.bpmn')) ?? '';
    expect(content).toContain('id="done" name="gi?j"');
    expect(await site.client.deploy([{ name: 'blank.bpmn', content }])).toMatchObject({ problems: [] });
  });
});

test('a file from another tool is laid out, edited, copied from and exported, and loses nothing', async ({ site }) => {
  const lossy = diagram('lossy', '<startEvent id="start" name="Begin" /><sequenceFlo id="slip" />');
  const files = { 'imported.bpmn': IMPORTED, 'blank.bpmn': BLANK, 'lossy.bpmn': lossy, 'broken.bpmn': '<a>\n<b></a>' };
  const { page, saved } = await openProject(site, files);
  const drawing = await Drawing.on(page);
  const note = page.getByRole('note');

  await test.step('opening says what was done, and changes nothing', async () => {
    await expect(note).toContainText('The file had no layout, so one was made.');
    await note.getByText('Which').click();
    await expect(note.getByRole('listitem')).toHaveText(['Text annotation: remark']);
    await expect(page.locator('.bjs-powered-by')).toBeVisible();
    await page.getByRole('button', { name: 'Find an element' }).click();
    await expect(page.getByLabel('Search in diagram')).toBeFocused();
    await page.keyboard.type('Check');
    await page.keyboard.press('Enter');
    await expect(drawing.element('prüfen')).toHaveClass(/selected/);
    await saveNow(page);
    expect(await saved('imported.bpmn')).toBe(IMPORTED);
  });

  await test.step('a change of type drops what no longer applies, and nothing else', async () => {
    await drawing.replace('prüfen', 'User task');
    const { name, bytes } = await exported(page, 'BPMN file');
    const xml = bytes.toString();
    expect(name).toBe('imported.bpmn');
    expect(xml).toMatch(/<!-- Agreed with the carrier -->\s*<userTask id="prüfen" name="Check" acme:cost="12">/);
    expect(xml).toMatch(
      /<zeebe:userTask \/>\s*<millrace:owner group="ops" \/>\s*<acme:audit level="high">\s*<acme:note>Keep me/,
    );
    expect(xml).toContain('<text>Ask legal</text>');
    expect(xml).not.toMatch(/taskDefinition|millrace:retry/);
  });

  await test.step('pictures are in plain colours', async () => {
    const svg = (await exported(page, 'SVG picture')).bytes.toString();
    expect(svg).toMatch(/<svg [^>]*width="\d{3}/);
    expect(svg).toContain('Paid');
    expect(svg).not.toMatch(/var\(|<img/);
    const png = (await exported(page, 'PNG picture')).bytes;
    expect(png.subarray(1, 4).toString()).toBe('PNG');
    expect(png.readUInt32BE(16)).toBeGreaterThan(1000);
  });

  await test.step('what is copied goes into the called process, with its message and extensions', async () => {
    await drawing.select('prüfen');
    await drawing.element('paid').click({ modifiers: ['Shift'] });
    await page.keyboard.press('ControlOrMeta+c');
    await page.getByRole('button', { name: 'Open blank.bpmn' }).click();
    await expect(drawing.element('call')).toHaveCount(0);
    await Drawing.on(page);
    await drawing.canvas.hover({ position: { x: 400, y: 150 } });
    await drawing.canvas.press('ControlOrMeta+v');
    await drawing.canvas.click({ position: { x: 420, y: 160 }, force: true });
    await expect.poll(() => saved('blank.bpmn')).toMatch(/<receiveTask id="paid" name="Paid" messageRef="payment"/);
    const xml = await saved('blank.bpmn');
    expect(xml).toContain('<message id="payment" name="payment-received" />');
    expect(xml).toMatch(/xmlns:acme="urn:acme".*acme:cost="12".*<acme:note>Keep me/s);
  });

  await test.step('a file that would lose something is edited only by consent', async () => {
    await openFile(page, 'lossy.bpmn');
    await expect(note.first()).toContainText('The editor cannot keep 1 part of this file.');
    await note.first().getByText('Which').click();
    await expect(note.first().getByRole('listitem')).toHaveText(['Line 6: the element sequenceFlo in “slip”']);
    await expect(page.getByRole('application', { name: 'Diagram', exact: true }).getByText('Begin')).toBeVisible();
    await expect(drawing.canvas).toBeHidden();
    await page.getByRole('button', { name: 'Edit without it' }).click();
    await drawing.rename('start', 'Begun');
    await expect.poll(() => saved('lossy.bpmn')).toContain('Begun');
  });

  await openFile(page, 'broken.bpmn');
  await expect(page.getByRole('alert')).toContainText(/This file cannot be shown as a diagram\s*Line 2: /);
});

test('a link opens on its element, inside a collapsed sub-process too, and fits a phone', async ({ site }) => {
  const trip = diagram('trip', '<subProcess id="book-trip"><serviceTask id="book-hotel" name="Book" /></subProcess>');
  const { page, analyst, pathOf, saved } = await openProject(site, { 'trip.bpmn': trip });
  const drawing = await Drawing.on(page);
  await drawing.replace('book-trip', 'Sub-process (collapsed)');
  await page.locator('.djs-context-pad').getByTitle('Set colour').click();
  await page.locator('.djs-popup').getByTitle('Green').click();
  await expect.poll(() => saved('trip.bpmn')).toContain('color:background-color="#c8e6c9"');
  await expect(drawing.element('book-hotel')).toBeHidden();
  await expect(page.locator('[data-container-id=book-trip]').getByLabel(/1 error/)).toBeVisible();
  await expect.poll(() => saved('trip.bpmn')).toMatch(/BPMNPlane [^>]*bpmnElement="book-trip"/);

  const phone = await site.open(analyst, `${pathOf('trip.bpmn')}?element=book-hotel`, {
    ...PHONE,
    colorScheme: 'dark',
  });
  const small = await Drawing.on(phone);
  await expect(small.element('book-hotel')).toHaveClass(/selected/);
  await expect(small.element('book-hotel')).toBeInViewport();
  await expectNoOverflow(phone);
  await expectAccessible(phone);
});
