import { join } from 'node:path';
import { fileURLToPath } from 'node:url';
import { isInstalled } from '../../../scripts/install.mjs';
import { run, TO_STDERR } from '../../../scripts/run.mjs';
import { progress } from '../support/report.mjs';

/** These folders are no workspaces, so only those who compare with the peers get them. No install script is run. */
export async function installPeers(subfolder = '') {
  const folder = join(fileURLToPath(new URL('.', import.meta.url)), subfolder);
  if (isInstalled(folder)) return;
  progress('Installing the peers…');
  const args = ['ci', '--prefix', folder, '--ignore-scripts', '--no-audit', '--no-fund'];
  if ((await run('npm', args, { cwd: folder, stdio: TO_STDERR })) === 0) return;
  throw new Error(`The peers were not installed. Mend what npm reports above, or run \`npm ci\` in ${folder}.`);
}
