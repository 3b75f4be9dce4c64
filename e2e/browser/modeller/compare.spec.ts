import { expect, expectAccessible, expectNoOverflow, MARKUP, PHONE, test } from '../support/index.ts';
import { exampleFiles, openProject } from './support.ts';

const EDITS: Record<string, [from: string | RegExp, to: string][]> = {
  'expense-approval.bpmn': [
    ['type="pay-claim" retries="5"', 'type="pay-claim" retries="8"'],
    ['name="Apply the policy"', `name="${MARKUP.replaceAll('<', '&lt;')}"`],
    [/(sourceRef="after-a-week" targetRef=)"[^"]*"/, '$1"to-be-paid"'],
    [/<bpmn:endEvent id="reviewers-reminded"[^]*?<\/bpmn:endEvent>/, ''],
    [/<bpmn:sequenceFlow id="remind-reviewers-to-reviewers-reminded"[^>]*>/, ''],
    [/(bpmnElement="claim-submitted"[^]*? y=")\d+/, '$110'],
  ],
  'expense-policy.dmn': [['&lt;= 2000', '&lt;= 3000']],
  'expense-claim.form': [['"min": 0.01', '"min": 5']],
  'approved.yaml': [['steps:', 'steps:\n  - advance: PT1H']],
};

test('a version is compared with the draft, as a list and on the diagram', async ({ site }) => {
  const {
    page,
    analyst,
    projectId: id,
    pathOf,
  } = await openProject(site, exampleFiles('expense-approval'), { file: 'approved.yaml' });
  const version = await analyst.call('createProjectVersion', { id, body: { name: 'Agreed' } });
  for (const { id: fileId, name, revision, content = '' } of (await analyst.call('getProject', { id })).files) {
    const edited = EDITS[name]?.reduce((text, [from, to]) => text.replace(from, to), content);
    if (edited) await analyst.call('saveProjectFile', { id, body: { id: fileId, revision, content: edited } });
  }
  await page.goto(site.url(`${pathOf('expense-approval.bpmn')}?mode=compare&before=${version.id}`));

  const list = page.getByRole('region', { name: 'Changes' });
  const item = (text: string) => list.getByRole('listitem').filter({ hasText: text }).first();
  await expect(item('Pay the claim')).toContainText('attempts 5 → 8');
  await expect(item('Apply the policy')).toContainText(`name Apply the policy → ${MARKUP}`);
  await expect(item('After 7 days →')).toContainText('now goes to');
  await expect(item('end event, removed')).toContainText('Reviewers reminded');
  await expect(item('rule 4')).toContainText('when Amount <= 2000 → <= 3000');
  await expect(item('number field')).toContainText('minimum 0.01 → 5');
  await expect(item('Step 1: advance')).toContainText('added');
  await expect(list).not.toContainText('position');
  await list.getByText(/of layout/).click();
  await expect(item('Claim submitted')).toContainText('position');

  const [before, after] = [page.getByRole('figure', { name: /^Agreed/ }), page.getByRole('figure', { name: /^Draft/ })];
  const shape = (side: typeof before, elementId: string) => side.locator(`g[data-element-id="${elementId}"]`);
  await expect(before.locator('[data-container-id=reviewers-reminded]').getByTitle('Removed')).toBeAttached();
  await expect(after.locator('[data-container-id=pay-claim]').getByTitle('Changed')).toBeAttached();
  await list.getByRole('button', { name: /^Pay the claim/ }).press('Enter');
  for (const side of [before, after]) {
    await expect(shape(side, 'pay-claim')).toHaveClass(/selected/);
    await expect(shape(side, 'pay-claim')).toBeInViewport();
  }
  await list.getByRole('button', { name: /^Reviewers reminded/ }).click();
  await expect(shape(before, 'reviewers-reminded')).toHaveClass(/selected/);
  await shape(after, 'pay-claim').click();
  await expect(list.getByRole('button', { name: /^Pay the claim/ })).toHaveAttribute('aria-current', 'true');

  await expectAccessible(page);
  await page.emulateMedia({ colorScheme: 'dark' });
  await expectAccessible(page);
  await page.setViewportSize(PHONE.viewport);
  await expectNoOverflow(page);
});
