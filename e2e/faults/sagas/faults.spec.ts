// Sagas on three nodes, through every fault. docs/faults.md has the variables that it reads.
import { randomBytes } from 'node:crypto';
import { afterAll, beforeAll, expect, it } from 'vitest';
import { createServerDatabase } from '../../support/citus.ts';
import { builtCommand, runCommand } from '../../support/command.ts';
import { SEED } from '../seed.ts';
import { FaultyDatabase } from './database.ts';
import { keepEvidence, summarise } from './evidence.ts';
import { faultNamed, faultNames } from './faults.ts';
import { wreakHavoc, type Blow } from './havoc.ts';
import { FaultyNode } from './node.ts';
import { buildWithPlant } from './plants.ts';
import type { Report } from './report.ts';
import { startWorkload } from './workload.ts';

const { FAULT_SAGAS, FAULT_PLANT, CITUS_URL } = process.env;
const IS_SHORT = FAULT_SAGAS === undefined;
const SAGAS = Number(FAULT_SAGAS ?? 180);
if (!Number.isInteger(SAGAS)) throw new Error('FAULT_SAGAS must be a whole number, such as 10000.');
const NAMES = faultNames(!IS_SHORT);
const TIMEOUT_MS = 400_000 + SAGAS * 300;

const cleanUps: (() => Promise<unknown>)[] = [];
const blows: Blow[] = [];
let database: FaultyDatabase | undefined;
let databaseUrl: string;
let nodes: FaultyNode[] = [];
let report: Report;

async function openDatabase(): Promise<string> {
  if (CITUS_URL) {
    const { url, drop } = await createServerDatabase();
    cleanUps.push(drop);
    return url;
  }
  const own = (database = await FaultyDatabase.start(SAGAS));
  cleanUps.push(() => own.dispose());
  return own.cluster.url;
}

async function chooseCommand(): Promise<string> {
  if (!FAULT_PLANT) return builtCommand();
  const { command, remove } = await buildWithPlant(FAULT_PLANT);
  cleanUps.push(remove);
  return command;
}

async function run(): Promise<Report> {
  const [apiKey, command] = [randomBytes(24).toString('hex'), await chooseCommand()];
  databaseUrl = await openDatabase();
  nodes = await Promise.all([1, 2, 3].map(() => FaultyNode.prepare({ command, databaseUrl, apiKey })));
  cleanUps.push(() => Promise.all(nodes.map((node) => node.dispose())));
  await Promise.all(nodes.map(({ program }) => program.start()));

  const workload = await startWorkload({ urls: nodes.map(({ url }) => url), apiKey, sagas: SAGAS, allowed: 0 });
  cleanUps.push(() => workload.dispose());
  const possible = NAMES.filter((name) => !faultNamed(name).obstacle?.(database));
  await wreakHavoc({ workload, nodes, database }, possible, SAGAS, (blow) => {
    blows.push(blow);
    if (!IS_SHORT) console.log(`${workload.ended} of ${SAGAS} ended. ${blow.fault}: ${blow.hits} in ${blow.ms} ms`);
  });
  return workload.finish();
}

beforeAll(async () => {
  try {
    report = await run();
    if (!IS_SHORT) console.log(summarise(report, blows));
  } finally {
    if (report?.findings.length !== 0 || nodes.some(({ program }) => program.deaths.length > 0))
      console.error(`FAULT_SEED=${SEED}. The logs are in ${await keepEvidence({ report, blows, nodes, database })}`);
  }
}, TIMEOUT_MS);

afterAll(async () => {
  for (const cleanUp of cleanUps.toReversed()) await cleanUp();
});

it.for(NAMES)('strikes: %s', (name, { skip }) => {
  const obstacle = faultNamed(name).obstacle?.(database);
  if (obstacle) skip(obstacle);
  expect(blows.filter(({ fault, hits }) => fault === name && hits > 0)).not.toEqual([]);
});

it(`loses nothing that was acknowledged in ${SAGAS} sagas, applies nothing twice or early, and leaves none stuck`, () => {
  const { findings, acknowledged, runs } = report;
  expect(findings.slice(0, 20), `The first of ${findings.length} findings`).toEqual([]);
  expect(acknowledged).toMatchObject({ starts: SAGAS, messages: 2 * SAGAS });
  // A worker that is killed does not hear of its last few.
  expect(acknowledged.completions).toBeGreaterThan(2 * SAGAS);
  expect(runs.filter(({ isChild, status }) => !isChild && status === 'completed')).toHaveLength(SAGAS);
});

it('spreads them over eight partitions', () => {
  expect(new Set(report.runs.map(({ executionId }) => (BigInt(executionId) >> 17n) & 63n)).size).toBe(8);
});

it('needs no restart of a node that it has not killed', () => {
  expect(nodes.flatMap(({ program }) => program.deaths)).toEqual([]);
});

it('leaves every state and row equal to the fold of its history', { timeout: TIMEOUT_MS }, async () => {
  expect(await runCommand(['verify'], { env: { DATABASE_URL: databaseUrl } })).toEqual({
    code: 0,
    stdout: `${report.runs.length} instances checked, 0 differences\n`,
    stderr: '',
  });
});
