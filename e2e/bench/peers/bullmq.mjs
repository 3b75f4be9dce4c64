// BullMQ on its PostgreSQL backend: a flow of three jobs, added at once. Producer and worker talk SQL directly.
import { createPostgresBackend, FlowProducer, Queue, Worker } from 'bullmq';
import { inputOf, outputOf, STEPS } from '../three-jobs/workload.mjs';

const LAST = STEPS.length;

const flowOf = (step, data) => ({
  name: String(step),
  queueName: 'bench',
  data,
  ...(step > 1 && { children: [flowOf(step - 1, data)] }),
});

let queue;

async function flow(database, sweep) {
  const connection = { connectionString: database.url, max: 8 };
  queue = new Queue('bench', { connection: { ...connection, migrate: true } }, createPostgresBackend);
  await queue.waitUntilReady();
  const flows = new FlowProducer({ connection }, createPostgresBackend);
  const worker = new Worker(
    'bench',
    async ({ name }) => outputOf(name),
    { connection, concurrency: 16 },
    createPostgresBackend,
  );
  const waiting = new Map();
  worker.on('failed', (job, error) => waiting.get(job.data.ref).reject(error));
  worker.on('completed', ({ name, data }) => {
    if (Number(name) < LAST) return;
    waiting.get(data.ref).resolve();
    waiting.delete(data.ref);
  });
  const run = (ref) =>
    new Promise((resolve, reject) => {
      waiting.set(ref, { resolve, reject });
      flows.add(flowOf(LAST, inputOf(ref))).catch(reject);
    });
  return sweep({ run, levels: [16, 64] });
}

export const variants = { flow };

/** A parent completes only after its children. */
export async function countStored() {
  const steps = await queue.getCompletedCount();
  return { completed: steps / LAST, steps };
}
