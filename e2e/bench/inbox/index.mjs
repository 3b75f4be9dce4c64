// How long does the first page of an inbox take, with very many open tasks?
import { isDeepStrictEqual } from 'node:util';
import { startMeter } from '../support/cpu.mjs';
import { closedLoop, median } from '../support/load.mjs';
import { signIn } from '../support/people.mjs';
import { count, figure, hundredths, progress, table } from '../support/report.mjs';
import { withServer } from '../support/server.mjs';
import { COMMON_WORD, PEOPLE, RARE_WORD, selectedBy, workloadOf } from './workload.mjs';

const FILES = ['../diagrams/invoice.bpmn', '../../../processes/expense-approval/expense-review.form'];
const GOAL_MS = 200;
const PAGE = 50;
const CALLS = 20;
const STARTS_AT_ONCE = 256;

/** What each sort puts first, from an invoice or from an item of the list. Age is known only to the latter. */
const RANKS = {
  priority: ({ priority }) => -priority,
  due: ({ dueAt }) => Date.parse(dueAt),
  followUp: ({ followUpAt }) => Date.parse(followUpAt),
};
const AGES = { oldest: ({ createdAt }) => Date.parse(createdAt), newest: ({ createdAt }) => -Date.parse(createdAt) };

const inEachSort = (view) => Object.keys({ ...RANKS, ...AGES }).map((sort) => ({ view, sort }));
const inEachAge = (view) => Object.keys(AGES).map((sort) => ({ view, sort }));
const withEachWord = (view) => [COMMON_WORD, RARE_WORD].map((text) => ({ view, text }));

const SEARCHES = {
  approver: [
    ...inEachSort('mine'),
    ...inEachSort('groups'),
    ...withEachWord('groups'),
    ...inEachAge('parked'),
    ...inEachAge('done'),
  ],
  auditor: [{ view: 'mine' }, ...inEachSort('groups')],
  operator: [...inEachSort('all'), ...withEachWord('all')],
};

async function startAll(millrace, invoices) {
  let next = 0;
  const startNext = async () => {
    const input = invoices[next++];
    if (next % 10_000 === 0) progress(`${count(next)} of ${count(invoices.length)} started`);
    if (input) await millrace.start({ workflowType: 'invoice', workflowId: input.number, input });
  };
  await closedLoop(startNext, STARTS_AT_ONCE, () => next >= invoices.length);
}

async function completeAll(call) {
  for (;;) {
    const { items } = await call('POST', '/inbox:search', { view: 'mine', limit: 100 });
    if (items.length === 0) return;
    const tasks = items.map(({ key, revision, answers }) => ({ key, revision, variables: answers[0].variables }));
    const { results } = await call('POST', '/tasks:complete', { tasks });
    const refused = results.find(({ problem }) => problem);
    if (refused) throw new Error(`A task could not be completed: ${refused.problem.detail}`);
  }
}

function isRightPage(items, invoices, { view, sort = 'priority' }) {
  const numbers = new Set(invoices.map(({ number }) => number));
  if (items.length !== Math.min(PAGE, numbers.size)) return false;
  if (!items.every(({ workflowId }) => numbers.delete(workflowId))) return false;
  if (view === 'done') return true;
  const ranks = items.map(RANKS[sort] ?? AGES[sort]);
  const expected = (RANKS[sort] ? invoices.map(RANKS[sort]) : ranks).toSorted((a, b) => a - b);
  return isDeepStrictEqual(ranks, expected.slice(0, PAGE));
}

/** Every call counts, also the first. */
async function time(name, matches, ask, isRight) {
  const times = [];
  for (let call = 0; call < CALLS; call++) {
    const startedAt = performance.now();
    const answer = await ask();
    times.push(performance.now() - startedAt);
    if (!isRight(answer)) throw new Error(`The answer to "${name}" is wrong.`);
  }
  return { name, matches, medianMs: median(times), slowestMs: Math.max(...times) };
}

async function measurePerson(call, username, workload) {
  const rows = [];
  for (const selection of SEARCHES[username]) {
    const { view, sort = 'priority', text } = selection;
    const invoices = selectedBy(workload, username, selection);
    const name = `${username}: ${view}, ${text ? `the word ${text}` : `by ${sort}`}`;
    const ask = () => call('POST', '/inbox:search', { ...selection, limit: PAGE });
    rows.push(await time(name, invoices.length, ask, ({ items }) => isRightPage(items, invoices, selection)));
  }
  const [mine, groups] = ['mine', 'groups'].map((view) => selectedBy(workload, username, { view }).length);
  const isRight = (counts) =>
    counts.mine === Math.min(mine, counts.cap) && counts.groups === Math.min(groups, counts.cap);
  return [...rows, await time(`${username}: counts`, mine + groups, () => call('GET', '/inbox:counts'), isRight)];
}

async function measureAll(server, pids, size) {
  const workload = workloadOf(size, Date.now());
  await server.admin.deploy(FILES.map((path) => new URL(path, import.meta.url)));
  const calls = {};
  for (const [username, account] of Object.entries(PEOPLE)) calls[username] = await signIn(server, username, account);
  await startAll(server.millrace, workload.done);
  await completeAll(calls.approver);
  await startAll(server.millrace, [...workload.parked, ...workload.open]);

  const readMeter = startMeter(pids);
  const rows = [];
  for (const [username, call] of Object.entries(calls)) rows.push(...(await measurePerson(call, username, workload)));
  return { rows, otherCores: readMeter().otherCores };
}

export async function inbox({ postgres, settings }) {
  const { rows, otherCores } = await postgres.withDatabase((database) =>
    withServer(database, (server) =>
      measureAll(server, { server: server.pid, postgres: database.pid }, settings.tasks),
    ),
  );
  const text = table([
    ['first page', 'items in all', 'median ms', `slowest of ${CALLS}, ms`],
    ...rows.map(({ name, matches, medianMs, slowestMs }) => [
      name,
      count(matches),
      figure(medianMs),
      figure(slowestMs),
    ]),
  ]);
  const worst = rows.reduce((one, other) => (other.slowestMs > one.slowestMs ? other : one));
  const goal = {
    goal: `with ${count(settings.tasks)} open tasks, every first page in under ${GOAL_MS} ms`,
    found: `the slowest call took ${figure(worst.slowestMs)} ms (${worst.name})`,
    isMet: worst.slowestMs < GOAL_MS,
  };
  return { text: `${text}\n\n- Other cores: ${hundredths(otherCores)}.`, goals: [goal] };
}
