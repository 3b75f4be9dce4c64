// DBOS: three checkpointed steps that run in the caller's process, with no trip to a worker.
import { DBOS } from '@dbos-inc/dbos-sdk';
import { query } from '../support/postgres.mjs';
import { checkResult, inputOf, outputOf, STEPS } from '../three-jobs/workload.mjs';

async function runSteps(input) {
  const variables = { ...input };
  for (const step of STEPS) {
    Object.assign(variables, await DBOS.runStep(async () => outputOf(step), { name: `job${step}` }));
  }
  return variables;
}

const direct = DBOS.registerWorkflow(runSteps, { name: 'direct' });

// A queued workflow's handle finds its result by polling. To keep that out of the figures, the workflow tells the
// driver itself, just before its last write. That flatters its latency by one commit.
const waiting = new Map();
const queued = DBOS.registerWorkflow(
  async (input) => {
    const variables = await runSteps(input);
    waiting.get(input.ref)(variables);
    waiting.delete(input.ref);
    return variables;
  },
  { name: 'queued' },
);

const enqueue = (input) =>
  new Promise((resolve, reject) => {
    waiting.set(input.ref, resolve);
    DBOS.startWorkflow(queued, { queueName: 'bench' })(input).catch(reject);
  });

const variant = (start, levels, prepare) => async (database, sweep) => {
  // It reaches out only with an OTLP endpoint, a Conductor key or DBOS__CLOUD, and this process is given none.
  DBOS.setConfig({
    name: 'bench',
    systemDatabaseUrl: database.url,
    systemDatabasePoolSize: 16,
    enableOTLP: false,
    logLevel: 'error',
  });
  await DBOS.launch();
  await prepare?.();
  return sweep({ run: async (ref) => checkResult(ref, await start(inputOf(ref))), levels });
};

export const variants = {
  direct: variant(direct, [4, 8, 32, 128]),
  // By default a queue is polled once a second.
  queue: variant(enqueue, [32, 128, 512], () => DBOS.registerQueue('bench', { minPollingIntervalMs: 10 })),
};

export async function countStored(database) {
  const [stored] = await query(
    database.url,
    `SELECT (SELECT count(*) FROM dbos.workflow_status WHERE status = 'SUCCESS')::int AS completed,
       (SELECT count(*) FROM dbos.operation_outputs)::int AS steps`,
  );
  return stored;
}
