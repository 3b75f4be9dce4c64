import { mkdir, writeFile } from 'node:fs/promises';
import { join } from 'node:path';
import { afterAll, afterEach, beforeAll, expect, it, vi } from 'vitest';
import { startCluster, type Cluster } from '../../../../e2e/support/postgres.ts';
import { ROOT } from '../../../../scripts/workspaces.mjs';
import { Database } from '../database/database.ts';
import { Lanes } from '../follow-ups/lanes.ts';
import { ReceiptBook } from '../receipts/receipt-book.ts';
import { DatabaseClock } from '../time/clock.ts';
import { FAULTS, type Fault } from './nemesis.ts';
import { simulate, type Outcome } from './simulate.ts';
import { CLUSTER_SETTINGS } from './store.ts';

const FIRST_SEED = Number(process.env.FIRST_SEED ?? 1);
const SEEDS = Number(process.env.SERVER_SEEDS ?? 1);
const IS_LONG = SEEDS >= 20;
const MOST_SEEDS_TO_CATCH = 10;

let cluster: Cluster;
let first: Outcome;
const faults = new Set<Fault>();

beforeAll(async () => {
  cluster = await startCluster({ settings: CLUSTER_SETTINGS });
});
afterAll(() => cluster.stop());
afterEach(() => vi.restoreAllMocks());

async function reportOn(seed: number, { trace }: Outcome): Promise<string> {
  const file = join(ROOT, '.cache', 'simulation', `${seed}.log`);
  await mkdir(join(file, '..'), { recursive: true });
  await writeFile(file, trace.join('\n'));
  return `Seed ${seed} fails. Its steps are in ${file}. Again: FIRST_SEED=${seed} SERVER_SEEDS=1 npm run test:simulation`;
}

it.each(Array.from({ length: SEEDS }, (_, index) => FIRST_SEED + index))(
  'hosts that crash, freeze and lose messages keep every guarantee (seed %i)',
  async (seed) => {
    const outcome = await simulate(cluster.url, seed);
    first ??= outcome;
    for (const fault of outcome.faults.keys()) faults.add(fault);
    expect(outcome.findings, outcome.findings.length > 0 ? await reportOn(seed, outcome) : '').toEqual([]);
  },
);

it.runIf(IS_LONG)('a seed takes the same steps again', async () => {
  const { trace } = await simulate(cluster.url, FIRST_SEED);
  const parting = first.trace.findIndex((line, index) => line !== trace[index]);
  const around = (lines: string[]) => (parting < 0 ? [] : lines.slice(Math.max(0, parting - 5), parting + 3));

  expect(around(trace), `seed ${FIRST_SEED}`).toEqual(around(first.trace));
  expect(trace.length).toBe(first.trace.length);
});

it.runIf(IS_LONG)('those runs meet every kind of fault', () => {
  expect(FAULTS.filter((fault) => !faults.has(fault))).toEqual([]);
});

const PLANTED: [string, RegExp, () => void][] = [
  [
    'keeps no receipts',
    /was applied \d+ times/,
    () => vi.spyOn(ReceiptBook.prototype, 'store').mockResolvedValue(undefined),
  ],
  [
    'answers before it commits',
    /is lost/,
    () => {
      // oxlint-disable-next-line typescript/unbound-method -- It is called with its object.
      const { pipeline } = Database.prototype;
      vi.spyOn(Database.prototype, 'pipeline').mockImplementation(function (this: Database, work) {
        return new Promise((resolve, reject) => {
          pipeline.call(this, (sql) => work(sql).then(resolve)).catch(reject);
        });
      });
    },
  ],
  [
    'does not sweep for the follow-ups that a crash left',
    /is stuck/,
    () => vi.spyOn(Lanes.prototype, 'waitingSince').mockResolvedValue([]),
  ],
  [
    "trusts its own machine's clock",
    /clock is wrong/,
    () => {
      vi.spyOn(DatabaseClock.prototype, 'read').mockImplementation(async () => Date.now());
      vi.spyOn(DatabaseClock.prototype, 'now').mockImplementation(() => Date.now());
      vi.spyOn(DatabaseClock.prototype, 'reached').mockImplementation(() => Date.now());
    },
  ],
];

it.each(IS_LONG ? PLANTED : PLANTED.slice(0, 1))(
  'it catches a server that %s',
  async (_, finding, plant) => {
    plant();
    const findings: string[] = [];
    for (let seed = 1; seed <= MOST_SEEDS_TO_CATCH && !findings.some((one) => finding.test(one)); seed++) {
      findings.push(...(await simulate(cluster.url, seed)).findings);
    }
    expect(findings).toContainEqual(expect.stringMatching(finding));
  },
  MOST_SEEDS_TO_CATCH * 30_000,
);
