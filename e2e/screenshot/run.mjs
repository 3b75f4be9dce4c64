// Takes the README's pictures, each from a demo of its own. Arguments name the ones to take.
import { randomBytes } from 'node:crypto';
import { mkdtemp, rm } from 'node:fs/promises';
import { tmpdir } from 'node:os';
import { join } from 'node:path';
import { Millrace } from '@millrace/sdk';
import { chromium } from '@playwright/test';
import { chromiumOptions } from '../../scripts/chromium.mjs';
import { ROOT } from '../../scripts/workspaces.mjs';
import { startChild } from '../bench/support/child.mjs';
import { cockpit } from './cockpit.mjs';
import { inbox } from './inbox.mjs';
import { modeller } from './modeller.mjs';

/**
 * `prepare` gives the path to open, and `pose` waits until the page is ready for its picture. A scene with `clockStart`
 * has a clock that it moves itself.
 */
const SCENES = [inbox, modeller, cockpit];
const SUFFIXES = { light: '', dark: '-dark' };
const API_KEY = randomBytes(24).toString('hex');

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

async function photograph(browser, link, scene) {
  const context = await browser.newContext({ locale: 'en-GB', reducedMotion: 'reduce', viewport: scene.viewport });
  const post = async (path, data) => {
    const options = { data, headers: { 'X-Millrace': '1' }, failOnStatusCode: true };
    return (await context.request.post(`${link.origin}/v1/namespaces/default${path}`, options)).json();
  };
  await post('/session:link', { token: link.hash.slice('#token='.length) });
  await post('/session:switch', { username: scene.persona });
  const address = link.origin + (await scene.prepare(post, new Millrace({ url: link.origin, apiKey: API_KEY })));
  const page = await context.newPage();
  for (const [colorScheme, suffix] of Object.entries(SUFFIXES)) {
    const path = `docs/${scene.name}${suffix}.png`;
    await page.emulateMedia({ colorScheme });
    await page.goto(address);
    await scene.pose(page);
    await page.mouse.move(0, 0);
    await page.screenshot({ path: join(ROOT, path), animations: 'disabled' });
    console.log(`Wrote ${path}`);
  }
}

async function stage(scene) {
  const folder = await mkdtemp(join(tmpdir(), 'millrace-screenshot-'));
  const { clockStart } = scene;
  const demo = startChild(new URL('../../bin/millrace.js', import.meta.url), {
    args: ['serve', '--demo', '--port', '0', '--data', join(folder, 'data'), ...(clockStart ? ['--test-clock'] : [])],
    env: { MILLRACE_API_KEY: API_KEY, MILLRACE_TEST_CLOCK_START: clockStart },
    stdio: ['ignore', 'pipe', 'pipe'],
  });
  try {
    const link = await linkOf(demo);
    const browser = await chromium.launch(chromiumOptions());
    await photograph(browser, link, scene).finally(() => browser.close());
  } finally {
    await demo.kill();
    await rm(folder, { recursive: true, force: true });
  }
}

const wanted = process.argv.slice(2);
const names = SCENES.map(({ name }) => name);
const unknown = wanted.find((name) => !names.includes(name));
if (unknown) throw new Error(`There is no picture "${unknown}". Choose from ${names.join(', ')}.`);
for (const scene of SCENES) if (wanted.length === 0 || wanted.includes(scene.name)) await stage(scene);
