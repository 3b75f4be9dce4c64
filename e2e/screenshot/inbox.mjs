// Takes the README's pictures, from a demo of its own.
import { mkdtemp, rm } from 'node:fs/promises';
import { tmpdir } from 'node:os';
import { join } from 'node:path';
import { chromium } from '@playwright/test';
import { chromiumOptions } from '../../scripts/chromium.mjs';
import { ROOT } from '../../scripts/workspaces.mjs';
import { startChild } from '../bench/support/child.mjs';

const PICTURES = { light: 'docs/inbox.png', dark: 'docs/inbox-dark.png' };
const PERSONA = 'approver-1';
const CASE = 'Three nights in Hamburg';
const SCREEN = { viewport: { width: 1440, height: 1100 }, locale: 'en-GB', reducedMotion: 'reduce' };

/** @returns {Promise<URL>} The sign-in link, once the demo is ready. */
function linkOf({ child, ended }) {
  let output = '';
  return new Promise((resolve, reject) => {
    for (const stream of [child.stdout, child.stderr]) {
      stream.setEncoding('utf8').on('data', (text) => {
        output += text;
        if (output.includes('Ready.')) resolve(new URL(/http\S+#token=\S+/.exec(output)[0]));
      });
    }
    void ended.then(() => reject(new Error(`The demo ended:\n${output}`)));
  });
}

async function signIn({ request }, link) {
  const steps = { link: { token: link.hash.slice('#token='.length) }, switch: { username: PERSONA } };
  for (const [step, data] of Object.entries(steps)) {
    const url = `${link.origin}/v1/namespaces/default/session:${step}`;
    await request.post(url, { data, headers: { 'X-Millrace': '1' }, failOnStatusCode: true });
  }
}

async function photograph(browser, link) {
  const context = await browser.newContext(SCREEN);
  await signIn(context, link);
  const page = await context.newPage();
  for (const [colorScheme, path] of Object.entries(PICTURES)) {
    await page.emulateMedia({ colorScheme });
    await page.goto(`${link.origin}/inbox?view=mine`);
    await page.getByRole('list', { name: 'Items' }).getByRole('link', { name: CASE }).click();
    const task = page.getByRole('article').filter({ hasText: CASE });
    await task.getByRole('button', { name: 'Approve' }).waitFor();
    await task.getByLabel('Reason').waitFor();
    await task.getByText('The usual hotel').waitFor();
    await task.locator('[data-element-id="review-claim"]').waitFor();
    await page.mouse.move(0, 0);
    await page.screenshot({ path: join(ROOT, path), animations: 'disabled' });
    console.log(`Wrote ${path}`);
  }
}

const folder = await mkdtemp(join(tmpdir(), 'millrace-screenshot-'));
const demo = startChild(new URL('../../bin/millrace.js', import.meta.url), {
  args: ['serve', '--demo', '--port', '0', '--data', join(folder, 'data')],
  stdio: ['ignore', 'pipe', 'pipe'],
});
try {
  const link = await linkOf(demo);
  const browser = await chromium.launch(chromiumOptions());
  await photograph(browser, link).finally(() => browser.close());
} finally {
  await demo.kill();
  await rm(folder, { recursive: true, force: true });
}
