// Takes the README's pictures, from a demo of its own.
import { mkdtemp, rm } from 'node:fs/promises';
import { tmpdir } from 'node:os';
import { join } from 'node:path';
import { chromium } from '@playwright/test';
import { chromiumOptions } from '../../scripts/chromium.mjs';
import { ROOT } from '../../scripts/workspaces.mjs';
import { startChild } from '../bench/support/child.mjs';
import { inbox } from './inbox.mjs';
import { modeller } from './modeller.mjs';

/** `prepare` gives the path to open, and `pose` waits until the page is ready for its picture. */
const SCENES = [inbox, modeller];
const SUFFIXES = { light: '', dark: '-dark' };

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

async function photograph(browser, link) {
  const context = await browser.newContext({ locale: 'en-GB', reducedMotion: 'reduce' });
  const post = async (path, data) => {
    const options = { data, headers: { 'X-Millrace': '1' }, failOnStatusCode: true };
    return (await context.request.post(`${link.origin}/v1/namespaces/default${path}`, options)).json();
  };
  await post('/session:link', { token: link.hash.slice('#token='.length) });
  for (const scene of SCENES) {
    await post('/session:switch', { username: scene.persona });
    const address = link.origin + (await scene.prepare(post));
    const page = await context.newPage();
    await page.setViewportSize(scene.viewport);
    for (const [colorScheme, suffix] of Object.entries(SUFFIXES)) {
      const path = `docs/${scene.name}${suffix}.png`;
      await page.emulateMedia({ colorScheme });
      await page.goto(address);
      await scene.pose(page);
      await page.mouse.move(0, 0);
      await page.screenshot({ path: join(ROOT, path), animations: 'disabled' });
      console.log(`Wrote ${path}`);
    }
    await page.close();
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
