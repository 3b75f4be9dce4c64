import { existsSync } from 'node:fs';
import { delimiter, join } from 'node:path';
import { installWithApt } from './system-packages.mjs';

/** The same engine without the windows around it, which makes the browser tests much quicker. */
const SHELL = 'chromium-headless-shell';
const NAMES = [SHELL, 'chromium', 'chromium-browser', 'google-chrome', 'google-chrome-stable'];
const ON_MACOS = ['Chromium', 'Google Chrome'].map((name) => `/Applications/${name}.app/Contents/MacOS/${name}`);

/** Keeps the browser from calling anyone but the server under test. */
const QUIET = [
  '--disable-gpu',
  '--disable-quic',
  '--no-first-run',
  '--disable-background-networking',
  '--disable-component-update',
  '--disable-sync',
];

/** @returns {string | undefined} The program that `CHROMIUM_BIN` names, or else the system's own. */
export function findChromium() {
  const { CHROMIUM_BIN, PATH = '' } = process.env;
  const onPath = NAMES.flatMap((name) => PATH.split(delimiter).map((folder) => join(folder, name)));
  return (CHROMIUM_BIN ? [CHROMIUM_BIN] : [...onPath, ...ON_MACOS]).find((path) => existsSync(path));
}

/** @returns {string} */
function missingChromiumMessage() {
  if (process.env.CHROMIUM_BIN)
    return `CHROMIUM_BIN names ${process.env.CHROMIUM_BIN}, which is not there. Correct it.`;
  const command = process.platform === 'darwin' ? 'brew install --cask google-chrome' : 'sudo apt-get install chromium';
  return `The browser tests need Chromium or Chrome. Set CHROMIUM_BIN to its program, or run: ${command}`;
}

/** @returns {{ executablePath: string, args: string[] }} For Playwright's `chromium.launch`. */
export function chromiumOptions() {
  const executablePath = findChromium();
  if (!executablePath) throw new Error(missingChromiumMessage());
  return { executablePath, args: QUIET };
}

/** @returns {Promise<boolean>} Whether Chromium is there now. If not, it has printed the command that gets it. */
export async function ensureChromium() {
  for (const name of [SHELL, 'chromium'])
    if (!findChromium() && !process.env.CHROMIUM_BIN) await installWithApt('Chromium', name);
  if (findChromium()) return true;
  console.error(missingChromiumMessage());
  return false;
}
