// The floor's server: group commit, batched calls and no cache. It has no BPMN, credentials, validation or recovery.
import Fastify from 'fastify';
import { openStore } from './store.mjs';

const store = openStore(process.env.DATABASE_URL);
const inbox = [];
const sleepers = [];
let [isCommitting, lastId, epoch] = [false, 0, 0];

/** Five events, about 600 bytes of JSON together. */
function record(batch, id, version, variables) {
  const [at, elementId, key] = [Date.now(), `ServiceTask_${version}`, id * 16 + version];
  const events = [
    { type: 'job.completed', at, elementId, key, worker: 'worker-1', variables },
    { type: 'element.completed', at, elementId, elementType: 'serviceTask', key, scope: id },
    { type: 'flow.taken', at, elementId: `SequenceFlow_${version}`, key, scope: id },
    { type: 'element.activated', at, elementId, elementType: 'serviceTask', key, scope: id },
    { type: 'job.created', at, elementId, jobType: 'work', retries: 3, key, scope: id },
  ];
  batch.history.push([id, version, JSON.stringify(events)]);
}

function wake() {
  epoch++;
  sleepers.shift()?.();
}

async function transact(requests) {
  const batch = { created: [], advanced: [], history: [], finished: [], jobs: [] };
  const ids = requests.flatMap(({ completions }) => completions.map(({ id }) => id));
  const states = ids.length > 0 && (await store.read(ids));
  for (const { starts, completions, reply } of requests) {
    for (const variables of starts) {
      const id = ++lastId;
      batch.created.push([id, JSON.stringify({ at: 1, variables })]);
      record(batch, id, 1, variables);
      batch.jobs.push([id, 1]);
      reply.ids.push(id);
    }
    for (const { id, key, variables: result } of completions) {
      const { version, variables } = states.get(id);
      batch.advanced.push([
        id,
        version,
        key === 3,
        JSON.stringify({ at: key + 1, variables: { ...variables, ...result } }),
      ]);
      batch.finished.push([id, key]);
      record(batch, id, version + 1, result);
      if (key < 3) batch.jobs.push([id, key + 1]);
    }
  }
  await store.write(batch);
  if (batch.jobs.length > 0) wake();
  for (const { resolve, reply } of requests) resolve(reply);
}

/** Whatever arrives during one transaction goes into the next. */
async function pump() {
  isCommitting = true;
  while (inbox.length > 0) {
    await new Promise(setImmediate);
    await transact(inbox.splice(0));
  }
  isCommitting = false;
}

const submit = ({ starts = [], completions = [] }) =>
  new Promise((resolve) => {
    inbox.push({ starts, completions, resolve, reply: { ids: [] } });
    if (!isCommitting) void pump();
  });

/** One sleeper is woken for each commit, and a full claim wakes the next. */
async function claim(max, waits) {
  for (;;) {
    const seen = epoch;
    const jobs = await store.claim(max);
    if (jobs.length === max) wake();
    if (jobs.length > 0 || !waits) return { jobs };
    if (seen === epoch) await new Promise((resolve) => sleepers.push(resolve));
  }
}

const app = Fastify({ bodyLimit: 16 * 1024 * 1024 });
app.post('/instances/batch', ({ body }) => submit({ starts: body }));
app.post('/jobs/activate', ({ body }) => claim(body.max, true));
app.post('/jobs/exchange', ({ body }) => submit(body).then(() => claim(body.max, false)));
process.send(await app.listen({ host: '127.0.0.1', port: 0 }));
