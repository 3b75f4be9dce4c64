import { randomBytes } from 'node:crypto';
import { Millrace } from '@millrace/sdk';
import { startChild } from './child.mjs';

export const COMMAND = new URL('../../../bin/millrace.js', import.meta.url);
export const diagram = (name) => new URL(`../diagrams/${name}.bpmn`, import.meta.url);
const DIAGRAMS = ['three-jobs', 'multi-instance', 'endless-loop'].map(diagram);

/** A run that needs retries has measured an outage, so it had better fail soon. */
const RETRY_FOR_MS = 2000;

/**
 * Lends the built command, serving this database with its default limits and the diagrams deployed. The client has a
 * stored key with the role `worker`, as a user's program would.
 * @param {{ url: string }} database
 * @param {(server: { millrace: Millrace, admin: Millrace, adminKey: string, apiKey: string, url: string, pid: number, readyMs: number }) => Promise<T>} use
 * @template T
 */
export async function withServer(database, use) {
  const adminKey = randomBytes(24).toString('hex');
  const startedAt = performance.now();
  const { child, ended, kill } = startChild(COMMAND, {
    args: ['serve', '--port', '0'],
    env: { DATABASE_URL: database.url, MILLRACE_API_KEY: adminKey },
    stdio: ['ignore', 'pipe', 'pipe'],
  });
  let output = '';
  const ready = new Promise((resolve) => {
    for (const stream of [child.stdout, child.stderr]) {
      stream.setEncoding('utf8').on('data', (text) => (output += text).includes('Ready.') && resolve());
    }
  });

  const serve = async () => {
    await ready;
    const readyMs = performance.now() - startedAt;
    const [url] = /http:\/\/127\.0\.0\.1:\d+/.exec(output);
    // From here on, whatever it prints is news.
    output = '';
    const connect = (apiKey) => new Millrace({ url, apiKey, namespace: 'default', retryForMs: RETRY_FOR_MS });
    const admin = connect(adminKey);
    await admin.deploy(DIAGRAMS);
    const { key } = await admin.createApiKey({ name: 'bench', role: 'worker' });
    return use({ millrace: connect(key), admin, adminKey, apiKey: key, url, pid: child.pid, readyMs });
  };
  try {
    return await Promise.race([serve(), ended.then(() => Promise.reject(new Error('The server ended.')))]);
  } catch (cause) {
    throw output ? new Error(`${cause.message}\nThe server printed:\n${output}`, { cause }) : cause;
  } finally {
    await kill();
  }
}
