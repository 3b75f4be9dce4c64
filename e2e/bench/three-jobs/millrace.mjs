// Millrace as users run it: the built command, and the public SDK for starts, jobs and results.
import { query } from '../support/postgres.mjs';
import { withServer } from '../support/server.mjs';
import { checkResult, inputOf, outputOf, STEPS } from './workload.mjs';

const LEVELS = [32, 128, 512];

/** Lends a function that runs one instance to its end, with a worker behind it. */
export async function withWorker(millrace, concurrency, use) {
  const handlers = Object.fromEntries(STEPS.map((step) => [`job${step}`, () => outputOf(step)]));
  const worker = millrace.work(handlers, { concurrency });
  const run = async (ref) => {
    const { workflowId } = await millrace.start({ workflowType: 'three-jobs', input: inputOf(ref) });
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
    `SELECT count(DISTINCT key) FILTER (WHERE status = 'completed')::int AS completed, count(answer_id)::int AS steps
     FROM instance JOIN history ON instance_key = key WHERE workflow_type = 'three-jobs'`,
  );
  return stored;
}

export const variants = {
  sdk: (database, sweep) =>
    withServer(database, ({ millrace, pid }) =>
      withWorker(millrace, Math.max(...LEVELS), (run) => sweep({ run, levels: LEVELS, pids: { server: pid } })),
    ),
};
