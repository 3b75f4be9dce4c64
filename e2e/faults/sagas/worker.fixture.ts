// A worker that logs every answer and its fate. `work` would not tell it which answers were acknowledged.
import { setTimeout as delay } from 'node:timers/promises';
import type { LeasedJob, Millrace } from '@millrace/sdk';
import { clientAt, describeProblem, isPassing, untilAnswered, type Access } from './clients.ts';
import { Log, type Entry } from './log.ts';
import { tokensIn, type Step } from './saga.ts';

export interface WorkerSettings extends Access {
  name: string;
  folder: string;
}

/** `reserve` and `charge` are made together. Kept apart, they are answered at the same moment on different nodes. */
const TRADES: Step[][] = [
  ['reserve', 'capture', 'release'],
  ['charge', 'dispatch', 'refund'],
];
const JOBS_AT_ONCE = 50;
const WORK_MS = 20;

const settings = JSON.parse(process.env.SAGA_WORKER ?? '') as WorkerSettings;
const log = new Log(settings.folder, settings.name);
const complain = (detail: string) => log.write({ type: 'error', saga: '', detail: `${settings.name}: ${detail}` });
let attempts = 0;

function perform({ key, leaseToken, type, operationKey, compensates, variables: given }: LeasedJob) {
  const [saga, step] = [given.saga as string, type as Step];
  const about = { saga, step, token: `${saga}/${step}/${settings.name}/${++attempts}` };
  const dueAt = step === 'charge' ? Date.now() + Number(given.holdMs) : undefined;
  const variables = { [step]: about.token, ...(dueAt !== undefined && { dueAt: new Date(dueAt).toISOString() }) };
  const intent: Entry = { type: 'completing', ...about, operationKey, compensates, seen: tokensIn(given), dueAt };
  return { about, intent, answer: { key, leaseToken, variables } };
}

type Poll = { types: Step[]; worker: string; max: number; lease: string };

/** Answers until each answer is acknowledged or refused, and gives the jobs that came in return. */
async function complete(millrace: Millrace, jobs: LeasedJob[], next: Poll): Promise<LeasedJob[]> {
  let open = jobs.map(perform);
  log.write(...open.map(({ intent }) => intent));
  const further: LeasedJob[] = [];
  while (open.length > 0) {
    await delay(WORK_MS);
    const body = { jobs: open.map(({ answer }) => answer), next: further.length === 0 ? next : undefined };
    const reply = await untilAnswered(() => millrace.completeJobs(body), complain);
    if (!reply) break;
    further.push(...(reply.jobs ?? []));
    const entries: Entry[] = [];
    open = open.filter(({ about }, index) => {
      const result = reply.results[index] ?? { status: 500, code: 'NO_RESULT', detail: 'The answer is too short.' };
      if (result.status === 200) entries.push({ type: 'completed', ...about });
      else if (result.status === 409) entries.push({ type: 'refused', ...about });
      else if (!isPassing(result.status))
        entries.push({ type: 'error', saga: about.saga, detail: `${about.step}: ${describeProblem(result)}` });
      return isPassing(result.status) || result.status >= 500;
    });
    log.write(...entries);
  }
  return further;
}

async function work(types: Step[], asks: Millrace, answers: Millrace): Promise<void> {
  const poll = { types, worker: settings.name, max: JOBS_AT_ONCE, lease: `${settings.leaseMs}ms` };
  for (;;) {
    const polled = await untilAnswered(() => asks.activateJobs({ ...poll, wait: '10s' }), complain);
    if (!polled) throw new Error('A poll for jobs was refused.');
    // A node that is stopping answers at once, with nothing.
    if (polled.jobs.length === 0) await delay(WORK_MS);
    for (let jobs: LeasedJob[] = polled.jobs; jobs.length > 0;) jobs = await complete(answers, jobs, poll);
  }
}

console.log('Working.');
await Promise.all(
  settings.urls.flatMap((_, node) =>
    TRADES.map((types, trade) => work(types, clientAt(settings, node), clientAt(settings, node + trade + 1))),
  ),
);
