// How soon is a large diagram open in the modeller, and does checking it hold up typing?
import { setTimeout as sleep } from 'node:timers/promises';
import { chromium } from '@playwright/test';
import { chromiumOptions } from '../../../scripts/chromium.mjs';
import { startMeter } from '../support/cpu.mjs';
import { median } from '../support/load.mjs';
import { signIn } from '../support/people.mjs';
import { figure, hundredths, progress, table } from '../support/report.mjs';
import { withServer } from '../support/server.mjs';
import { diagramOf } from './diagram.mjs';

const SIZE = 500;
const OPEN_GOAL_MS = 2000;
/** Up to here, an answer feels immediate. */
const KEY_GOAL_MS = 100;
const WORDS = ' then send the signed copy to each of the parties who asked for it'.match(/ \w+/g);
const KEY_PAUSE_MS = 80;
/** Around the pauses after which the editor redraws and writes, so that keys fall on both of these and on the check. */
const WORD_PAUSES_MS = [80, 340, 360, 390, 430];

/** Runs in the page, before its own scripts. */
function watchPage(shapes) {
  const seen = (globalThis.seen = { keys: [], checks: [] });
  const afterPaint = (note) => requestAnimationFrame(() => setTimeout(() => note(performance.now())));
  const watchOpening = () => {
    const isOpen = document.querySelector('[role=tablist]') && document.querySelectorAll('.djs-shape').length >= shapes;
    if (isOpen) setTimeout(() => (seen.openMs = performance.now()));
    else requestAnimationFrame(watchOpening);
  };
  requestAnimationFrame(watchOpening);
  // An event's time is that of the key, so any wait for the page to be free is included.
  addEventListener(
    'keydown',
    ({ timeStamp }) => afterPaint((now) => seen.keys.push({ from: timeStamp, to: now })),
    true,
  );
  globalThis.Worker = class extends Worker {
    postMessage(...message) {
      const from = performance.now();
      this.addEventListener('message', () => seen.checks.push({ from, to: performance.now() }), { once: true });
      super.postMessage(...message);
    }
  };
}

async function measureRun(browser, server, run) {
  const username = `analyst-${run}`;
  const call = await signIn(server, username, { name: 'Analyst', roles: ['analyst'] });
  const project = await call('POST', '/projects', {
    name: 'Large',
    files: [{ name: 'large.bpmn', content: diagramOf(SIZE) }],
  });
  const context = await browser.newContext({ viewport: { width: 1440, height: 900 } });
  const [name, value] = call.cookie().split('=');
  await context.addCookies([{ name, value, url: server.url }]);
  await context.addInitScript(watchPage, SIZE);
  const page = await context.newPage();

  await page.goto(`${server.url}/modeller/${project.id}/${project.files[0].id}`);
  await page.waitForFunction(() => globalThis.seen.openMs, undefined, { polling: 200 });
  await page.getByRole('tab', { name: /Problems.*50 errors/ }).waitFor();

  await page.locator('.djs-element[data-element-id="step-1"]').click();
  await page.getByRole('textbox', { name: 'Name', exact: true }).press('End');
  await page.evaluate(() => Object.assign(globalThis.seen, { keys: [], checks: [] }));
  // Like a typist, it does not wait for the page.
  const typed = [];
  for (const [index, word] of WORDS.entries()) {
    for (const key of word) {
      typed.push(page.keyboard.down(key), page.keyboard.up(key));
      await sleep(KEY_PAUSE_MS);
    }
    await sleep(WORD_PAUSES_MS[index % WORD_PAUSES_MS.length]);
  }
  await Promise.all(typed);
  await page.waitForFunction(
    (keys) => globalThis.seen.keys.length >= keys && globalThis.seen.checks.length > 0,
    WORDS.join('').length,
  );
  const seen = await page.evaluate(() => globalThis.seen);

  await page.keyboard.press('ControlOrMeta+s');
  await page.getByRole('status', { name: 'Save state' }).getByText('Saved', { exact: true }).waitFor();
  const { files } = await call('GET', `/projects/${project.id}`);
  if (!files[0].content.includes(`of the process${WORDS.join('')}"`)) throw new Error('What was typed was not saved.');
  await context.close();
  return seen;
}

async function measureAll(server, database, runs) {
  const running = await chromium.launchServer({ ...chromiumOptions(), host: '127.0.0.1' });
  try {
    const browser = await chromium.connect(running.wsEndpoint());
    const readMeter = startMeter({ server: server.pid, postgres: database.pid, browser: running.process().pid });
    const found = [];
    for (let run = 1; run <= runs; run += 1) {
      progress(`Run ${run} of ${runs}`);
      found.push(await measureRun(browser, server, run));
    }
    return { found, version: browser.version(), otherCores: readMeter().otherCores };
  } finally {
    await running.close();
  }
}

export async function modeller({ postgres, settings }) {
  const { found, version, otherCores } = await postgres.withDatabase((database) =>
    withServer(database, (server) => measureAll(server, database, settings.runs)),
  );
  const lengthOf = ({ from, to }) => to - from;
  const keysPressed = (isDuringCheck) =>
    found.flatMap((seen) =>
      seen.keys
        .filter((key) => seen.checks.some(({ from, to }) => from <= key.from && key.from <= to) === isDuringCheck)
        .map(lengthOf),
    );
  const [opens, keys] = [found.map(({ openMs }) => openMs), keysPressed(true)];
  if (keys.length < found.length) throw new Error('Too few keys fell on a check. Change WORD_PAUSES_MS.');
  const row = (name, times) => [name, String(times.length), figure(median(times)), figure(Math.max(...times))];
  const text = table([
    [`${SIZE} steps and ${SIZE - 1} flows`, 'times', 'median ms', 'slowest ms'],
    row('opening, with an empty cache', opens),
    row('a key during a check, until painted', keys),
    row('any other key, until painted', keysPressed(false)),
    row(
      'a check, beside the typing',
      found.flatMap(({ checks }) => checks.map(lengthOf)),
    ),
  ]);
  const goal = (what, times, limitMs) => ({
    goal: `${what} in under ${figure(limitMs)} ms`,
    found: `the slowest took ${figure(Math.max(...times))} ms`,
    isMet: Math.max(...times) < limitMs,
  });
  return {
    text: `${text}\n\nChromium ${version}, with no GPU. Other cores: ${hundredths(otherCores)}.`,
    goals: [
      goal(`a diagram of ${SIZE} steps opens`, opens, OPEN_GOAL_MS),
      goal('while it is being checked, every key shows', keys, KEY_GOAL_MS),
    ],
  };
}
