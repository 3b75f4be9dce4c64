// Millrace without its SDK: a call for each start and each completion, as a worker in any language would make them.
import { randomUUID } from 'node:crypto';
import { poolTo } from '../peers/http.mjs';
import { inputOf, outputOf, STEPS } from './workload.mjs';

const POLLS = 4;
const POLL = { types: STEPS.map((step) => `job${step}`), worker: 'plain', max: 64, wait: '30s' };

/** Lends a function that runs one instance until its last completion is acknowledged, as the floor does. */
export function withPlainWorker({ url, apiKey }, use) {
  const send = poolTo(url, { authorization: `Bearer ${apiKey}` });
  const post = (path, body, headers) => send(`/v1/namespaces/default${path}`, body, headers);
  const waiting = new Map();

  async function complete({ key, type, leaseToken, variables }) {
    const step = Number(type.at(-1));
    await post(`/jobs/${key}/complete`, { leaseToken, variables: outputOf(step) });
    if (step < STEPS.length) return;
    if (!variables.r1 || !variables.r2) throw new Error(`Instance ${variables.ref} lacks the results of its steps.`);
    waiting.get(variables.ref)();
    waiting.delete(variables.ref);
  }

  const run = (ref) => {
    const ended = new Promise((resolve) => waiting.set(ref, resolve));
    const body = { workflowType: 'three-jobs', input: inputOf(ref) };
    return Promise.all([post('/workflows', body, { 'idempotency-key': randomUUID() }), ended]);
  };

  return new Promise((resolve, reject) => {
    const poll = async () => {
      for (;;) for (const job of (await post('/jobs:activate', POLL)).jobs) complete(job).catch(reject);
    };
    for (let count = 0; count < POLLS; count++) poll().catch(reject);
    use(run).then(resolve, reject);
  });
}
