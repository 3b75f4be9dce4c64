import type { HistoryEvent, Page, WorkflowSummary } from '@millrace/api';
import { Dice } from '@millrace/engine/dice';
import { createDatabase } from '../../../../e2e/support/postgres.ts';
import { verifyDatabase } from '../index.ts';
import { Clients, IN_NAMESPACE, SPREAD_MS } from './clients.ts';
import type { Fault } from './nemesis.ts';
import { Network } from './network.ts';
import { judge, type Run } from './referee.ts';
import { Store } from './store.ts';
import { Timeline } from './timeline.ts';
import { World } from './world.ts';

export interface Outcome {
  /** The guarantees that were broken. */
  findings: string[];
  trace: string[];
  faults: Map<Fault, number>;
  steps: number;
}

/** Seeds take turns at the sizes. The first is the smallest, so that `npm test` has time for it. */
const SIZES = 5;
const WORKFLOWS_PER_SIZE = 4;
const STORM_MS = 4 * SPREAD_MS;
/** After the last fault, all work must be done within this time. */
const RECOVERY_MS = 40_000;

const UNFINISHED = `
  SELECT 'an instance' AS what FROM instance WHERE status = 'running'
  UNION SELECT 'a follow-up' FROM follow_up
  UNION SELECT 'a start timer' FROM start_trigger WHERE due_at IS NOT NULL`;

async function readRuns(network: Network): Promise<Run[]> {
  const search = { path: `${IN_NAMESPACE}/workflows:search`, body: { limit: 1000 } };
  const runs = [];
  for (const run of (await network.call<Page<WorkflowSummary>>(search)).body.items) {
    const id = encodeURIComponent(run.workflowId);
    const path = `${IN_NAMESPACE}/workflows/${id}/history?executionId=${run.executionId}&limit=1000`;
    runs.push({ ...run, events: (await network.call<Page<HistoryEvent>>({ method: 'GET', path })).body.items });
  }
  return runs;
}

async function story(world: World, size: number, findings: string[]): Promise<void> {
  const { dice, timeline, nemesis, store } = world;
  const network = new Network(world);
  const clients = new Clients(world, network);
  for (let hosts = 2 + dice.below(2); hosts > 0; hosts--) world.addHost();
  const plans = await clients.deploy();

  nemesis.isAwake = true;
  nemesis.crashesLeft = 1 + size;
  timeline.after(STORM_MS, () => (nemesis.isAwake = false));
  await clients.run(plans, WORKFLOWS_PER_SIZE * size);

  const unfinished = async (): Promise<string[]> =>
    (await timeline.still(() => store.rows<{ what: string }>(UNFINISHED))).map(({ what }) => what);
  const deadline = timeline.now + STORM_MS + RECOVERY_MS;
  while (timeline.now < deadline && (await unfinished()).length > 0) await timeline.pause(250);
  nemesis.isAwake = false;
  clients.stopWorking();
  // A late copy, or one that a frozen host still holds, must do no harm either.
  const isAnyFrozen = (): boolean => world.hosts.some(({ frozenUntil }) => frozenUntil + 250 > timeline.now);
  while (network.inFlight + clients.jobsInHand > 0 || isAnyFrozen()) await timeline.pause(250);

  const runs = await readRuns(network);
  findings.push(...judge({ journal: clients.journal, exchanges: network.exchanges, runs }));
  findings.push(...(await unfinished()).map((what) => `When all should be over, ${what} is stuck.`));
}

/** An outage is the only thing that a server may complain of. */
const complaintsOf = ({ machines }: World): string[] =>
  machines.flatMap(({ name, log }) =>
    log
      .split('\n')
      .filter((line) => line.includes(' ERROR ') && !/The database is (?:unavailable|away)/.test(line))
      .map((line) => `${name} logged: ${line}`),
  );

/** Plays one seed, on a new database in a cluster that has `CLUSTER_SETTINGS`. */
export async function simulate(clusterUrl: string, seed: number): Promise<Outcome> {
  const database = await createDatabase(clusterUrl);
  const timeline = new Timeline();
  const store = await Store.open(database.url, timeline);
  const world = new World(new Dice(seed), timeline, store);
  const findings: string[] = [];
  try {
    await world.play(() => story(world, 1 + ((seed - 1) % SIZES), findings)).finally(() => store.close());
    const { differences } = await verifyDatabase({ dataDir: '', databaseUrl: database.url });
    findings.push(...differences.map(({ workflowId, what }) => `verify: ${workflowId} ${what}`));
  } catch (error) {
    findings.push(`The run broke off: ${error instanceof Error ? error.stack : String(error)}`);
  } finally {
    await database.drop();
  }
  findings.push(...complaintsOf(world));
  return { findings, trace: timeline.trace, faults: world.nemesis.counts, steps: world.steps };
}
