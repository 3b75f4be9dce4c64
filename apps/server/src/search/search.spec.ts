import { boundary, call, catching, element, end, flows, job, on, processOf, tag } from '@millrace/engine/diagrams';
import { paginate } from '@millrace/sdk';
import { beforeAll, describe, expect, it } from 'vitest';
import { verifyDatabase } from '../index.ts';
import { inLine, refusal, useNodes, type Tenant } from '../spec-support/nodes.ts';

const cluster = useNodes(1, { testClock: true, env: { MILLRACE_TEST_CLOCK_START: '2030-01-01T00:00:00Z' } });
let tenant: Tenant;

async function all(page) {
  const items = [];
  for await (const item of paginate(page)) items.push(item);
  return items;
}

/** What has started at the same time is listed by key, and keys of different partitions have no order of coming. */
const inOrder = (items) =>
  items.toSorted((one, other) => one.startTime.localeCompare(other.startTime) || one.executionId - other.executionId);

async function found(within: Tenant, filter: string): Promise<string> {
  const { items } = await within.sdk.search({ filter, order: 'oldest' });
  expect(await within.count(filter)).toBe(items.length);
  expect(items).toEqual(inOrder(items));
  return items
    .map(({ workflowId }) => workflowId)
    .sort()
    .join('');
}

const ofProcess = (...extensions: string[]) => tag('extensionElements', {}, ...extensions);
const attribute = (name: string, value = `=${name}`) => tag('millrace:searchAttribute', { name, value });

beforeAll(async () => {
  tenant = await cluster.tenant();
  const target = tag('millrace:target', { duration: '30m' });
  await tenant.deploy(
    ofProcess(
      attribute('amount'),
      attribute('customerId', '=customer.id'),
      attribute('due'),
      attribute('vip'),
      target,
    ) + inLine(job('work', { attributes: { name: 'Do the work' } })),
    processOf('quick', inLine(), { extensions: target }),
  );
  const input = { amount: 9, customer: { id: "O'Neil" }, due: '2030-02-01T09:00:00+09:00', vip: true };
  await tenant.sdk.start({ workflowType: 'main', workflowId: 'a', input, priority: 1 });
  await tenant.start('b', { amount: 10.5, customer: { id: '=1+1' }, due: '2030-02-01T01:00:00Z', vip: false });
  await tenant.start('c', { amount: 'unknown', secret: 's3cret' });
  await tenant.advance('1h');
  await tenant.sdk.start({ workflowType: 'quick', workflowId: 'd' });
  await tenant.sdk.terminate('b', { reason: 'r' });
  const { key, leaseToken } = await tenant.job('work');
  await tenant.sdk.failJob(key, { leaseToken, message: 'm', retryable: false });
});

it.each([
  ['', 'abcd'],
  [`workflowType = 'main' AND status = 'running'`, 'ac'],
  [`"status" = 'Running' or workflowType='quick' and parked = true`, 'ac'],
  [`(status = 'running' OR workflowType = 'quick') AND parked = false`, 'cd'],
  [`NOT parked AND status = 'running'`, 'c'],
  [`NOT (parked OR status = 'running')`, 'bd'],
  [`parked != false AND parked IN (true) AND parked IS NOT NULL`, 'a'],
  [`status IN ('completed', 'terminated')`, 'bd'],
  [`workflowId BETWEEN 'b' AND 'c' AND version = 1`, 'bc'],
  [`workflowId NOT BETWEEN 'b' AND 'c'`, 'ad'],
  [`workflowType > 'Z' AND taskQueue <> 'other'`, 'abcd'],
  [`workflowType STARTS_WITH 'qu'`, 'd'],
  [`workflowType NOT STARTS_WITH 'qu'`, 'abc'],
  [`workflowType STARTS_WITH '%' OR workflowId STARTS_WITH '_' OR workflowId STARTS_WITH '\\'`, ''],
  [`incidentCode STARTS_WITH 'JOB_' AND workflowId STARTS_WITH ''`, 'a'],
  [`closeTime IS NULL AND version >= 1`, 'ac'],
  [`startTime > '2030-01-01T01:30:00+01:00'`, 'd'],
  [`startTime < NOW() - '59m' AND startTime IN ('2030-01-01', '0000-01-01')`, 'abc'],
  [`duration >= '1h' AND duration IN ('PT1H', '9000d')`, 'b'],
  [`executionId IN (1, '9223372036854775807')`, ''],
  [`workflowId = 'a'' OR ''1''=''1'`, ''],
  // What is NULL matches neither a comparison nor its opposite.
  [`outcome != 'compensated'`, 'd'],
  [`NOT outcome = 'compensated'`, 'd'],
  [`outcome NOT IN ('compensated')`, 'd'],
  [`NOT (outcome = 'compensated' AND status = 'running')`, 'bd'],
  [`NOT (outcome = 'compensated' OR status = 'running')`, 'd'],
  [`NOT outcome IS NULL`, 'd'],
  // Lists.
  [`activeElement = 'work'`, 'ac'],
  [`activeElement != 'work'`, 'bd'],
  [`activeElement IS NULL`, 'bd'],
  [`NOT activeElement NOT IN ('work', 'other') AND activeElement STARTS_WITH 'w'`, 'ac'],
  [`jobType = 'work' AND jobWaitingSince < NOW()`, 'c'],
  [`incidentElement = 'work' AND incidentTime = NOW() AND incidentCode IS NOT NULL AND incidentOwner > ''`, 'a'],
  [`effectState IN ('unknown', 'partial') OR incidentCause = 'none'`, ''],
  // Targets.
  [`target = 'overdue' AND targetTime < NOW()`, 'ac'],
  [`target = 'missed'`, 'b'],
  [`target NOT IN ('missed', 'overdue', 'pending') AND target = 'met'`, 'd'],
  // Search attributes.
  [`amount > 9`, 'b'],
  [`AMOUNT BETWEEN -1 AND 1e1`, 'a'],
  [`NOT amount > 9`, 'a'],
  [`amount != 9`, 'b'],
  [`amount = '9' OR amount = 'unknown'`, 'c'],
  [`amount IS NULL`, 'd'],
  [`customerId IS NOT NULL`, 'ab'],
  [`customerId IN ('O''Neil', '2030-01-01')`, 'a'],
  [`customerId STARTS_WITH 'O''N'`, 'a'],
  [`due < '2030-02-01T00:30:00Z' AND due > NOW() + '30d'`, 'a'],
  [`due STARTS_WITH '2030-02-01'`, 'ab'],
  [`vip`, 'a'],
  [`NOT vip`, 'b'],
])('finds by the filter %s', async (filter, ids) => {
  expect(await found(tenant, filter)).toBe(ids);
});

it('points at the mistake in a filter, wherever one is taken', async () => {
  const filter = `status = 'running' AND secret = 's3cret'`;
  const answers = await Promise.all([
    ...['/workflows:search', '/workflows:count', '/filters:check'].map((path) => tenant.post(path, { filter })),
    tenant.post('/views', { name: 'v', filter }),
    tenant.get(`/workflows:export?${new URLSearchParams({ filter })}`),
  ]);
  for (const answer of answers) {
    expect(answer).toMatchObject(refusal(400, 'INVALID_FILTER', /^At column 24 .* customerId/));
    expect(answer.body).toMatchObject({ filter, column: 24, length: 6 });
  }
  const long = await tenant.post('/workflows:search', { filter: ' '.repeat(4001) });
  expect(long).toMatchObject(refusal(400, 'INVALID_REQUEST', '4000 characters'));
});

it("knows nothing of another namespace's attributes and steps", async () => {
  const other = await cluster.tenant();
  expect(await other.post('/workflows:search', { filter: 'amount = 9' })).toMatchObject(refusal(400, 'INVALID_FILTER'));
  expect(await found(other, `activeElement = 'work' OR parked`)).toBe('');
});

it('lists with each instance its steps and attributes, and the fields with their types', async () => {
  expect((await tenant.sdk.search({ filter: 'vip' })).items).toMatchObject([
    {
      activeElements: [{ id: 'work', name: 'Do the work' }],
      searchAttributes: { amount: 9, customerId: "O'Neil", due: '2030-02-01T09:00:00+09:00', vip: true },
    },
  ]);
  const declared = (await tenant.sdk.listSearchFields()).items.filter(({ kind }) => kind === 'attribute');
  expect(declared.map(({ name, type }) => `${name} ${type}`)).toEqual([
    'amount number',
    'customerId text',
    'due time',
    'vip boolean',
  ]);
});

it('exports as CSV, with a column for each attribute, and no formula', async () => {
  const { body } = await tenant.get(`/workflows:export?filter=amount+IS+NOT+NULL&order=oldest`);
  const [headings, ...lines] = body.split('\r\n');
  const [rest, a, b, c] = lines.sort();
  expect(headings).toMatch(/^"workflowId",.*"amount","customerId","due","vip"$/);
  expect(a).toMatch(/^"a",.*"work",,9,"O'Neil","2030-02-01T09:00:00\+09:00",true$/);
  expect(b).toContain(`,10.5,"'=1+1",`);
  expect([c.includes('s3cret'), rest]).toEqual([false, '']);
});

it('keeps saved views for each caller', async () => {
  const { key } = await tenant.sdk.createApiKey({ name: 'viewer', role: 'viewer' });
  await tenant.post('/views', { name: 'Large', filter: 'amount > 5' }, { key });
  await tenant.post('/views', { name: 'Large', filter: 'amount > 10', order: 'oldest' }, { key });
  await tenant.sdk.removeView('Large');
  expect((await tenant.sdk.listViews()).items).toEqual([]);
  const { items } = (await tenant.get('/views', { key })).body;
  expect(items).toEqual([{ name: 'Large', filter: 'amount > 10', order: 'oldest' }]);
  await tenant.post('/views:remove', { name: 'Large' }, { key });
  expect((await tenant.get('/views', { key })).body.items).toEqual([]);

  const saves = await Promise.all(
    Array.from({ length: 51 }, (_, n) => tenant.post('/views', { name: `v${n}`, filter: '' })),
  );
  expect(saves.filter(({ status }) => status !== 200)).toMatchObject([refusal(409, 'TOO_MANY_VIEWS')]);
});

describe('as an instance goes on', () => {
  it('its attributes follow its variables, and verify checks their rows', async () => {
    const own = await cluster.tenant();
    await own.deploy(ofProcess(attribute('state'), attribute('kept')) + inLine(job('work')));
    const { executionId } = await own.start('w', { state: 1, kept: 'yes' });
    const set = (state) => own.sdk.modify('w', { variables: { state }, reason: 'r' });

    await set('open');
    expect([await found(own, `state = 'open'`), await found(own, 'state = 1')]).toEqual(['w', '']);
    await set(['a list']);
    expect(await found(own, `state IS NULL AND kept = 'yes'`)).toBe('w');
    const { key, leaseToken } = await own.job('work');
    await own.sdk.completeJob(key, { leaseToken, variables: { state: 'done' } });
    expect(await found(own, `state = 'done' AND status = 'completed'`)).toBe('w');

    const write = (text) =>
      cluster.query(`UPDATE search_attribute SET text = $1 WHERE key = $2 AND name = 'kept'`, [text, executionId]);
    await write('no');
    const { differences } = await verifyDatabase({ dataDir: '', databaseUrl: cluster.databaseUrl });
    await write('yes');
    expect(differences).toMatchObject([{ executionId, what: expect.stringContaining('search attribute kept') }]);
  });

  it('a migration gives it the attributes and steps of the new version', async () => {
    const own = await cluster.tenant();
    await own.deploy(ofProcess(attribute('size'), attribute('dropped')) + inLine(job('work')));
    await own.start('w', { size: 1, dropped: 'a', added: 'b' });

    await own.deploy(ofProcess(attribute('size', '=size * 10'), attribute('added')) + inLine(job('toil')));
    await own.sdk.migrate('w', { version: 2, mapping: { work: 'toil' }, reason: 'r' });
    const { items } = await own.sdk.search({ filter: `version = 2 AND activeElement = 'toil'` });
    expect(items.map(({ searchAttributes }) => searchAttributes)).toEqual([{ size: 10, added: 'b' }]);
  });

  it('a reset gives the new run the attributes that it had at that event', async () => {
    const own = await cluster.tenant();
    await own.deploy(ofProcess(attribute('size')) + inLine(job('work')));
    await own.start('w', { size: 1 });
    const toEvent = (await own.events('w')).length;
    await own.sdk.modify('w', { variables: { size: 2 }, reason: 'r' });
    await own.sdk.reset('w', { toEvent, reason: 'r' });
    expect(await found(own, `size = 1 AND NOT replaced AND activeElement = 'work'`)).toBe('w');
    expect(await found(own, `size = 2 AND replaced AND activeElement IS NULL`)).toBe('w');
  });

  it('activeElement is what it lists as active, whatever it waits for', async () => {
    const own = await cluster.tenant();
    const effect = tag('millrace:effect', { role: 'retryable' }) + tag('millrace:timeouts', { startToClose: '9h' });
    const steps = {
      task: element('userTask', 'task'),
      timer: catching('timer', on.timer('P1D')),
      message: catching('message', on.message('m')),
      condition: catching('condition', on.condition('ready = true')),
      child: call('child', 'called'),
      pay: job('pay', { extensions: effect }),
    };
    const paths = Object.keys(steps).map((id) => `start ${id}`);
    const late = boundary('late', 'pay', on.timer('PT1M')) + end('gaveUp');
    await own.deploy(
      element('startEvent', 'start') + Object.values(steps).join('') + late + flows(...paths, 'late gaveUp'),
      processOf('called', inLine(job('inner'))),
    );
    await own.start('w', { key: 'k', ready: false });
    const check = async (active: string[]) => {
      const searched = [];
      for (const id of [...Object.keys(steps), 'late', 'main'])
        if (await found(own, `activeElement = '${id}'`)) searched.push(id);
      expect([searched, (await own.sdk.get('w')).active.toSorted()]).toEqual([active, active.toSorted()]);
    };

    await own.job('pay', { lease: '10m' });
    await check(['task', 'timer', 'message', 'condition', 'child', 'pay']);
    await own.sdk.modify('w', { variables: { ready: true }, reason: 'r' });
    const { key, leaseToken } = await own.job('inner');
    await own.sdk.completeJob(key, { leaseToken });
    await own.advance('2m');
    await check(['task', 'timer', 'message']);
  });
});

it('finds the same when a look-up has too many rows to fetch beforehand', async () => {
  const own = await cluster.tenant();
  await own.deploy(ofProcess(attribute('wide')) + inLine(job('first'), job('each', { each: { count: 'wide' } })));
  for (const [id, wide] of Object.entries({ x: 1100, y: 1000, z: 0 })) {
    await own.start(id, { wide });
    const { key, leaseToken } = await own.job('first');
    await own.sdk.completeJob(key, { leaseToken });
  }
  await expect.poll(() => cluster.query(`SELECT FROM job WHERE type = 'each'`), { timeout: 30_000 }).toHaveLength(2100);
  expect(await found(own, `activeElement = 'each' AND wide > 1000`)).toBe('x');
  expect(await found(own, `activeElement != 'each' OR wide = 1000`)).toBe('yz');

  // A page of one tries 40 candidates in turn, so these matches lie before, at and past the last of them.
  const kept = ['38', '39', '40', '78', '79'];
  for (let n = 0; n < 82; n++) {
    await own.start(String(n), { wide: kept.includes(String(n)) ? 1 : 0 });
    await own.advance('1ms');
  }
  const filter = `workflowId < 'a' AND (activeElement = 'each' OR wide = 1)`;
  for (const order of ['oldest', 'newest'] as const) {
    const items = await all((cursor) => own.sdk.search({ filter, order, limit: 1, cursor }));
    expect(items.map(({ workflowId }) => workflowId)).toEqual(order === 'oldest' ? kept : kept.toReversed());
  }
});

it('pages through instances that started at the same time, in both orders', async () => {
  const ids = async (order) =>
    (await all((cursor) => tenant.sdk.search({ order, limit: 1, cursor }))).map(({ workflowId }) => workflowId);
  const oldestFirst = inOrder((await tenant.sdk.search()).items).map(({ workflowId }) => workflowId);
  expect(oldestFirst.toSorted()).toEqual(['a', 'b', 'c', 'd']);
  expect([await ids('oldest'), await ids('newest')]).toEqual([oldestFirst, oldestFirst.toReversed()]);
  expect((await tenant.sdk.search({ limit: 4 })).next).toBeNull();
  expect(await tenant.sdk.count({ startedAfter: '2030-01-01T00:00:00Z' })).toEqual({ count: 1 });
});

it('pages through jobs, and through a history, whatever its commands hold', async () => {
  const jobs = await all((cursor) => tenant.sdk.searchJobs({ limit: 1, cursor }));
  expect(jobs).toEqual((await tenant.sdk.searchJobs()).items);
  jobs.sort((one, other) => one.workflowId.localeCompare(other.workflowId));
  expect(jobs.map(({ workflowId, state }) => `${workflowId} ${state}`)).toEqual(['a held', 'c available']);
  expect((await tenant.sdk.searchJobs({ workflowId: 'c' })).items).toEqual([jobs[1]]);
  const whole = await tenant.sdk.history('a');
  expect(whole.next).toBeNull();
  for (const limit of [1, 3])
    expect(await all((cursor) => tenant.sdk.history('a', { limit, cursor }))).toEqual(whole.items);
});

it('answers a wait with the running instance once the time is up', async () => {
  expect(await tenant.sdk.get('c', { wait: '20ms' })).toMatchObject({
    status: 'running',
    outcome: null,
    closeTime: null,
  });
});
