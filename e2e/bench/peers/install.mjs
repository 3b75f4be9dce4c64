import { fileURLToPath } from 'node:url';
import { isInstalled } from '../../../scripts/install.mjs';
import { run, TO_STDERR } from '../../../scripts/run.mjs';
import { progress } from '../support/report.mjs';

const FOLDER = fileURLToPath(new URL('.', import.meta.url));

/** This folder is no workspace, so only those who compare with the peers get them. No install script is run. */
export async function installPeers() {
  if (isInstalled(FOLDER)) return;
  progress('Installing the peers…');
  const args = ['ci', '--prefix', FOLDER, '--ignore-scripts', '--no-audit', '--no-fund'];
  if ((await run('npm', args, { cwd: FOLDER, stdio: TO_STDERR })) === 0) return;
  throw new Error(`The peers were not installed. Mend what npm reports above, or run \`npm ci\` in ${FOLDER}.`);
}
