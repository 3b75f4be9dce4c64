import { AxeBuilder } from '@axe-core/playwright';
import { expect, type Page } from '@playwright/test';

const STANDARDS = ['wcag2a', 'wcag2aa', 'wcag21a', 'wcag21aa', 'wcag22aa', 'best-practice'];

/** What is fading in has too little contrast. */
const untilStill = (page: Page) =>
  page.evaluate(async () => {
    const passing = document.getAnimations().filter(({ effect }) => effect?.getTiming().iterations !== Infinity);
    await Promise.allSettled(passing.map(({ finished }) => finished));
  });

/** No axe findings, by WCAG 2.2 AA and axe's best practices. `exclude` is for markup that is not ours. */
export async function expectAccessible(page: Page, { exclude = [] }: { exclude?: string[] } = {}): Promise<void> {
  await untilStill(page);
  // The other mode opens a second page, which hides the first and so ends its live connection.
  const axe = new AxeBuilder({ page }).withTags(STANDARDS).setLegacyMode();
  for (const selector of exclude) axe.exclude(selector);
  const { violations } = await axe.analyze();
  const findings = violations.flatMap(({ id, nodes }) =>
    nodes.map(({ html, failureSummary }) => `${id}: ${html}\n${failureSummary}`),
  );
  expect(findings, 'findings of axe').toEqual([]);
}

/** Nothing makes the page scroll sideways. */
export async function expectNoOverflow(page: Page): Promise<void> {
  const tooWide = () =>
    page
      .locator('html, main')
      .evaluateAll((all) => all.filter((one) => one.scrollWidth > one.clientWidth).map((one) => one.tagName));
  await expect.poll(tooWide, 'what scrolls sideways').toEqual([]);
}
