import { spawnSync } from 'node:child_process';
import { join } from 'node:path';
import { ROOT } from '../workspaces.mjs';

/**
 * Asks the linter, which knows scopes: in a process engine, `process` is usually a parameter.
 * @param {string} root
 * @param {string[]} files
 * @returns {{ file: string, line: number, message: string }[]}
 */
export function findNodeGlobals(root, files) {
  if (files.length === 0) return [];
  const config = join(ROOT, 'scripts/imports/node-globals.oxlintrc.json');
  const args = [join(ROOT, 'node_modules/oxlint/bin/oxlint'), '--config', config, '--format', 'json', ...files];
  const { stdout, stderr } = spawnSync(process.execPath, args, { cwd: root, encoding: 'utf8' });
  if (!stdout.startsWith('{')) throw new Error(`The linter failed: ${stdout}${stderr}`);
  /** @type {{ diagnostics: { filename: string, message: string, labels: { span: { line: number } }[] }[] }} */
  const { diagnostics } = JSON.parse(stdout);
  return diagnostics.map(({ filename, message, labels }) => ({
    file: filename,
    line: labels[0]?.span.line ?? 1,
    message,
  }));
}
