// Millrace as users run it: the built command, and the public SDK for starts, jobs and results.
import { query } from '../support/postgres.mjs';
import { withServer } from '../support/server.mjs';
import { checkResult, inputOf, outputOf, STEPS } from './workload.mjs';

const LEVELS = [64, 512, 2048];

/** Lends a function that runs one instance to its end, with a worker behind it. */
export async function withWorker(millrace, concurrency, use) {
  const handlers = Object.fromEntries(STEPS.map((step) => [`job${step}`, () => outputOf(step)]));
  const worker = millrace.work(handlers, { concurrency });
  const run = async (ref, starter = millrace) => {
    const { workflowId } = await starter.start({ workflowType: 'three-jobs', input: inputOf(ref) });
    const { status, variables } = await millrace.result(workflowId);
    if (status !== 'completed') throw new Error(`Instance ${ref} ended as ${status}.`);
    checkResult(ref, variables);
  };
  try {
    return await use(run);
  } finally {
    await worker.stop();
  }
}

export async function countStored(database) {
  const [stored] = await query(
    database.url,
    `SELECT (SELECT count(*) FROM instance WHERE workflow_type = 'three-jobs' AND status = 'completed')::int AS completed,
       (SELECT count(answer_id) FROM instance JOIN history ON instance_key = key WHERE workflow_type = 'three-jobs')::int AS steps`,
  );
  return stored;
}

/** Throws unless the database holds exactly so many completed instances. */
export async function checkCompleted(database, instances) {
  const { completed } = await countStored(database);
  if (completed !== instances)
    throw new Error(`${instances} instances were counted, but ${completed} are stored as completed.`);
}

export const variants = {
  SDK: (database, sweep) =>
    withServer(database, ({ millrace, pid }) =>
      withWorker(millrace, Math.max(...LEVELS), (run) => sweep({ run, levels: LEVELS, pids: { server: pid } })),
    ),
  'plain HTTP': async (database, sweep) => {
    // It needs the peers' client, which other benchmarks do not install.
    const { withPlainWorker } = await import('./plain-http.mjs');
    return withServer(database, (server) =>
      withPlainWorker(server, (run) => sweep({ run, levels: [128, 512], pids: { server: server.pid } })),
    );
  },
};
