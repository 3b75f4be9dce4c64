// Three processes on one database, two of them with clocks that are wrong.
import { randomUUID } from 'node:crypto';
import { catching, definitions, end, on, processOf, sequence, start } from '@millrace/engine/diagrams';
import { afterAll, beforeAll, expect, it } from 'vitest';
import { createDatabase, type TestDatabase } from '../support/postgres.ts';
import { startServer, type TestServer } from '../support/server.ts';

const WAIT_MS = 800;
const HOUR = 3_600_000;
const PATIENTLY = { timeout: 30_000, interval: 50 };
const waiting = processOf('waiting', sequence(start('start'), catching('wait', on.timer('PT0.8S')), end('end')));

const skewed = (aheadMs: number, pace: number) => ({
  NODE_OPTIONS: `--import ${new URL('skew.fixture.mjs', import.meta.url).href}`,
  WALL_AHEAD_MS: String(aheadMs),
  MONOTONIC_PACE: String(pace),
});

let database: TestDatabase;
let nodes: TestServer[] = [];

async function countSeenBy({ url }: TestServer): Promise<number> {
  return Number(/^millrace_nodes (\d+)$/m.exec(await (await fetch(`${url}/metrics`)).text())?.[1]);
}

const untilEachCounts = (some: TestServer[]) =>
  expect.poll(() => Promise.all(some.map(countSeenBy)), PATIENTLY).toEqual(some.map(() => some.length));

/** Holds what the history says against this process's clock, which is the database's. */
async function expectFullWait(node: TestServer): Promise<void> {
  const [client, sentAt] = [node.client(), Date.now()];
  const { workflowId } = await client.start({ workflowType: 'waiting' });
  const startedBy = Date.now();
  await client.result(workflowId);
  const endedBy = Date.now();
  const [fired, ...more] = (await client.history(workflowId)).items.filter(({ type }) => type === 'TimerFired');

  expect(more).toEqual([]);
  const times = [sentAt + WAIT_MS, Date.parse(fired.dueAt), Date.parse(fired.at), endedBy];
  expect(times).toEqual(times.toSorted((one, other) => one - other));
  expect(Date.parse(fired.dueAt)).toBeLessThanOrEqual(startedBy + WAIT_MS);
}

const twentyTimes = (check: () => Promise<void>) => Promise.all(Array.from({ length: 20 }, check));

beforeAll(async () => {
  database = await createDatabase();
  const key = { MILLRACE_API_KEY: randomUUID() };
  nodes = await Promise.all(
    [{}, skewed(HOUR, 1.5), skewed(-HOUR, 0.7)].map((env) =>
      startServer({ database: { url: database.url }, env: { ...key, ...env } }),
    ),
  );
  await nodes[0].client().deploy([{ name: 'waiting.bpmn', content: definitions(waiting) }]);
});

afterAll(async () => {
  await Promise.all(nodes.map((node) => node.dispose()));
  await database.drop();
});

it('fires nothing early, whichever node sets a timer and whichever rings it', async () => {
  await untilEachCounts(nodes);
  await Promise.all(nodes.map((node) => twentyTimes(() => expectFullWait(node))));
  expect(nodes[0].output).not.toContain("This machine's clock");
  await expect.poll(() => nodes[1].output, PATIENTLY).toContain("clock is 3600 s ahead of the database's");
});

it('takes over from a node that is frozen and one that is killed, and shares again with the one that wakes', async () => {
  const [sound, frozen, killed] = nodes;
  process.kill(frozen.pid, 'SIGSTOP');
  await killed.kill('SIGKILL');
  await twentyTimes(() => expectFullWait(sound));
  await untilEachCounts([sound]);

  process.kill(frozen.pid, 'SIGCONT');
  await untilEachCounts([sound, frozen]);
  await twentyTimes(() => expectFullWait(frozen));

  expect(await frozen.kill('SIGTERM')).toEqual({ code: 0, signal: null });
  await untilEachCounts([sound]);
});
