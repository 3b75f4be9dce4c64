import { ensurePostgres } from '../postgres/install.mjs';
import { runNode } from '../run.mjs';

/**
 * Builds, gets PostgreSQL, and runs specs at a size that is too slow for `npm test`.
 * @param {string[]} args For `vitest run`.
 * @param {NodeJS.ProcessEnv} env
 * @returns {Promise<number>} An exit status.
 */
export async function runLongSpecs(args, env) {
  const status = await runNode('scripts/build.mjs');
  if (status !== 0) return status;
  if (!(await ensurePostgres())) return 1;
  return runNode('node_modules/vitest/vitest.mjs', ['run', ...args], { env });
}
