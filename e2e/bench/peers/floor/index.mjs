// The floor: the same HTTP calls and commits as an engine must make, with no engine in between.
import { once } from 'node:events';
import { startChild } from '../../support/child.mjs';
import { query } from '../../support/postgres.mjs';
import { inputOf, outputOf, STEPS } from '../../three-jobs/workload.mjs';
import { poolTo } from '../http.mjs';
import { SCHEMA } from './store.mjs';

const WORKERS = 4;
const MAX = 256;

/** Starts the workers, and gives a function that resolves when an instance's last completion is acknowledged. */
function drive(post, fail) {
  const waiting = new Map();
  async function work() {
    for (;;) {
      let { jobs } = await post('/jobs/activate', { max: MAX });
      while (jobs.length > 0) {
        const completions = jobs.map(({ id, key }) => ({ id, key, variables: outputOf(key) }));
        const next = await post('/jobs/exchange', { completions, max: MAX });
        for (const { key, variables } of jobs) {
          if (key < STEPS.length) continue;
          waiting.get(variables.ref)();
          waiting.delete(variables.ref);
        }
        jobs = next.jobs;
      }
    }
  }
  for (let count = 0; count < WORKERS; count++) void work().catch(fail);

  const starts = [];
  const flush = () => {
    while (starts.length > 0) post('/instances/batch', starts.splice(0, MAX)).catch(fail);
  };
  return (ref) =>
    new Promise((resolve) => {
      waiting.set(ref, resolve);
      if (starts.push(inputOf(ref)) === 1) setImmediate(flush);
    });
}

async function stateless(database, sweep) {
  await query(database.url, SCHEMA);
  const { child, kill } = startChild(new URL('./server.mjs', import.meta.url), {
    env: { DATABASE_URL: database.url },
    stdio: ['ignore', 'ignore', 'inherit'],
  });
  const [origin] = await once(child, 'message');
  return new Promise((resolve, reject) => {
    sweep({ run: drive(poolTo(origin), reject), levels: [64, 512, 2048], pids: { server: child.pid } }).then(
      resolve,
      reject,
    );
  }).finally(kill);
}

export const variants = { 'c-stateless': stateless };

export async function countStored(database) {
  const [stored] = await query(
    database.url,
    `SELECT (SELECT count(*) FROM instance WHERE done AND version = 4)::int AS completed,
       (SELECT count(*) FROM history WHERE seq > 1)::int AS steps`,
  );
  return stored;
}
