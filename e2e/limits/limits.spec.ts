import * as draw from '@millrace/engine/diagrams';
import { call, definitions, flow, job, processOf, script, sequence, start } from '@millrace/engine/diagrams';
import { describe, expect, it } from 'vitest';
import { CAP, inLine, IS_FULL, MIB, scaled, useCappedServer } from './capped-server.ts';
import { afterWork, expectWaysOut, refusal, times, WHY } from './cases.ts';

const { tenant, server } = useCappedServer();
const startWith = (json: string) => `{"workflowType":"main","input":${json}}`;
const deployment = (...files: string[]) =>
  JSON.stringify({ resources: files.map((content, index) => ({ name: `${index}.bpmn`, content })) });

describe('a request body', CAP, () => {
  it('may have 2 MiB, and not a byte more', async () => {
    const main = await tenant();
    expect(await main.post('/workflows', startWith('{}').padEnd(2 * MIB))).toMatchObject({ status: 201 });
    expect(await main.post('/workflows', startWith('{}').padEnd(2 * MIB + 1))).toMatchObject(
      refusal(413, 'BODY_TOO_LARGE', '2097152 bytes (MILLRACE_LIMIT_BODY_BYTES)'),
    );
  });

  it('that states no length is not kept while it goes on', async () => {
    const main = await tenant();
    let chunks = IS_FULL ? 100 : 10;
    const body = new ReadableStream({ pull: (it) => (chunks-- > 0 ? it.enqueue(Buffer.alloc(MIB, ' ')) : it.close()) });
    expect(await main.post('/workflows', body)).toMatchObject(refusal(413, 'BODY_TOO_LARGE', 'BODY_BYTES'));
  });

  const room = scaled(2 * MIB - 1000);
  it.each([
    ['empty objects', () => `{"a":[${times(room / 3, () => '{},')}0]}`],
    ['lists nested to the limit', () => `{"a":[${times(room / 195, () => `${'['.repeat(97)}${']'.repeat(97)},`)}0]}`],
    ['variables', () => `{${times(room / 12, (index) => `"v${index}":0,`)}"a":0}`],
    [
      'small variables and large ones',
      () =>
        `{${times(room / 24, (i) => `"v${i}":0,`)}${times(room / 16_600, (i) => `"w${i}":"${'x'.repeat(8200)}",`)}"a":0}`,
    ],
    ['escapes', () => `{"a":"\\ud83d\\ude00${times(room / 2, () => '\\\\')}"}`],
    ['long numbers', () => `{"a":[${times(room / 392, () => `1.${'0'.repeat(385)}e30,`)}0]}`],
  ])('that is full of %s is taken', async (_, json) => {
    const main = await tenant(inLine(job('work')));
    expect(await main.post('/workflows', startWith(json()), { 'idempotency-key': 'k' })).toMatchObject({ status: 201 });
    await main.complete('work');
  });

  it('may nest JSON 100 levels deep, and no deeper', async () => {
    const main = await tenant();
    const nested = (levels: number) => startWith(`{"a":${'['.repeat(levels - 2)}${']'.repeat(levels - 2)}}`);
    expect(await main.post('/workflows', nested(100))).toMatchObject({ status: 201 });
    for (const levels of [101, 1_000_000])
      expect(await main.post('/workflows', nested(levels))).toMatchObject(refusal(400, 'JSON_TOO_DEEP', '100 levels'));
  });
});

describe('a deployment', CAP, () => {
  it('may have 20 MiB, and not a byte more', async () => {
    const main = await tenant();
    const body = deployment(definitions(processOf('other', inLine())));
    expect(await main.post('/deployments', body.padEnd(20 * MIB))).toMatchObject({ status: 200 });
    expect(await main.post('/deployments', body.padEnd(20 * MIB + 1))).toMatchObject(
      refusal(413, 'BODY_TOO_LARGE', '20971520 bytes (MILLRACE_LIMIT_DEPLOYMENT_BYTES)'),
    );
  });

  it('may nest XML 100 levels deep, and no deeper', async () => {
    const main = await tenant();
    const nested = (levels: number) => {
      const scopes = times(levels - 3, (index) => `<subProcess id="s${index}">`);
      return deployment(
        definitions(processOf('deep', `${inLine()}${scopes}<task id="t"/>${'</subProcess>'.repeat(levels - 3)}`)),
      );
    };
    expect(await main.post('/deployments', nested(100))).toMatchObject({ status: 200 });
    expect(await main.post('/deployments', nested(101))).toMatchObject(
      refusal(400, 'INVALID_DEPLOYMENT', '100 levels'),
    );
  });

  const room = scaled(20 * MIB - 100_000);
  const inProcess = (content: string, id = 'wide') => definitions(processOf(id, inLine() + content));
  it.each([
    ['unknown elements', () => [inProcess('<a/>'.repeat(room / 4))]],
    [
      'the same in many files',
      () => Array.from({ length: 50 }, (_, i) => inProcess('<a/>'.repeat(room / 200), `p${i}`)),
    ],
    ['tasks that nothing leads to', () => [inProcess(times(room / 21, (index) => `<task id='t${index}'/>`))]],
    [
      'as many of those as it may have',
      () => [inProcess(times(scaled(299_000), (index) => `<task id='t${index}' a='' b=''/>`))],
    ],
    ['attributes of one element', () => [inProcess(`<task id='t'${times(room / 12, (index) => ` a${index}=''`)}/>`)]],
    [
      'attributes of many',
      () => [inProcess(`<a${times(26, (i) => ` ${(i + 10).toString(36)}=''`)}/>`.repeat(room / 134))],
    ],
    ['a form of empty objects', () => [`{"components":[${'{},'.repeat(room / 3)}{}]}`]],
    [
      'expressions',
      () => [
        inProcess(times(IS_FULL ? 100 : 10, (i) => script(`t${i}`, 'a', `[${i}${',a'.repeat(scaled(100_000))}]`))),
      ],
    ],
  ])('that is full of %s gets an answer of a size that can be read', async (_, files) => {
    const { status, body } = await (await tenant()).post('/deployments', deployment(...files()));
    expect(status).toBeOneOf([200, 400]);
    expect(JSON.stringify(body).length).toBeLessThan(MIB);
  });
});

describe('times', CAP, () => {
  it('a poll may wait 60 s, and its lease is 30 s', async () => {
    const main = await tenant(inLine(job('work')));
    await main.start();
    const poll = (wait: string) => main.post('/jobs:activate', { types: ['work'], worker: 'spec', wait });
    expect(await poll('60001ms')).toMatchObject(refusal(400, 'WAIT_TOO_LONG', '60s (MILLRACE_LIMIT_POLL_MS)'));
    expect((await poll('60s')).body.jobs).toMatchObject([{ attempt: 1 }]);

    await main.sdk.advanceClock({ duration: '29999ms' });
    expect((await poll('0s')).body.jobs).toEqual([]);
    await main.sdk.advanceClock({ duration: '1ms' });
    expect((await poll('0s')).body.jobs).toMatchObject([{ attempt: 2 }]);
  });

  // What has expired is removed when a server starts, and then each minute.
  it.runIf(IS_FULL)('an idempotency key is kept for 24 h, and then forgotten', async () => {
    const main = await tenant();
    const starting = async (key: string) => {
      const body = { workflowType: 'main', workflowId: key, idPolicy: 'allowAfterClose' };
      return (await main.post('/workflows', body, { 'idempotency-key': key })).body.executionId;
    };
    const older = await starting('older');
    await main.sdk.advanceClock({ duration: '1s' });
    const newer = await starting('newer');
    await main.sdk.advanceClock({ duration: '24h' });
    await server().restart();

    await expect.poll(() => starting('older'), CAP).not.toBe(older);
    expect(await starting('newer')).toBe(newer);
  });
});

describe('an instance parks, and can be retried, cancelled and undone, at the limit of', CAP, () => {
  it('its variables, 8 MiB', async () => {
    const copies = ['a', 'b', 'c', 'd'].map((name) => script(name, name, 'text'));
    const main = await tenant(afterWork(...copies, job('never')));
    await main.start();
    await main.complete('work', { text: 'x'.repeat(2 * MIB - 1000) });
    await expectWaysOut(main, '8388608 bytes of variables');
  });

  it('2,000 elements at once', async () => {
    const branches = times(2001, (index) => job(`j${index}`, { type: 'branch' }) + flow('fork', `j${index}`));
    const main = await tenant(afterWork(draw.gateway('parallel', 'fork')) + branches);
    await main.start();
    await main.complete('work');
    await expectWaysOut(main, '2000 elements active at once');
  });
});

describe('other limits of an instance', CAP, () => {
  it('a multi-instance of any size has 2,000 jobs open, and opens another as one ends', async () => {
    const main = await tenant(inLine(job('work', { each: { count: '10 ** 15' } })));
    const open = async () => {
      await main.sdk.advanceClock({ duration: 'PT0S' });
      return (await main.sdk.get('it')).active.length;
    };
    await main.start();
    expect(await open()).toBe(2000);
    await main.complete('work');
    expect(await open()).toBe(2000);
    await main.sdk.terminate('it', WHY);
  });

  it.runIf(IS_FULL)('the same holds for children', async () => {
    const child = processOf('child', sequence(start('begun'), job('work')));
    const main = await tenant(inLine(call('each', 'child', { each: { count: '10 ** 15' } })), child);
    await main.start();
    await main.complete('work');
    await main.sdk.advanceClock({ duration: 'PT0S' });
    expect([await main.count("workflowType = 'child'"), await main.count("status = 'completed'")]).toEqual([2001, 1]);
    await main.sdk.terminate('it', WHY);
    await main.reaches("status = 'running'", 0);
  });

  it('a poll for 1,000 jobs that each see 2 MiB gets only as many as fit', async () => {
    const main = await tenant(inLine(job('work', { each: { count: '1000' } })));
    await main.start({ text: 'x'.repeat(2 * MIB - 1000) });
    await main.sdk.advanceClock({ duration: 'PT0S' });
    const { body } = await main.post('/jobs:activate', { types: ['work'], worker: 'spec', max: 1000 });
    expect(body.jobs.length).toBeGreaterThan(0);
    expect(body.jobs.length).toBeLessThan(10);
    await main.sdk.terminate('it', WHY);
  });

  it.each([
    ['a long loop', 'for a in 1..10 ** 9, b in 1..10 ** 9 return a'],
    ['text that doubles', 'for i in 1..100 return if i = 1 then "x" else partial[-1] + partial[-1]'],
    ['a list that doubles', 'for i in 1..100 return if i = 1 then [1] else concatenate(partial[-1], partial[-1])'],
    ['a tree that shares its branches', 'for i in 1..60 return if i = 1 then [1] else [partial[-1], partial[-1]]'],
  ])('an expression is stopped at its budget when it makes %s', async (_, source) => {
    const main = await tenant(inLine(script('work', 'result', source)));
    await main.start();
    expect((await main.parked()).message).toContain('budget of 1000000 steps');
    expect((await main.post('/workflows/it/query', { expression: source })).body.detail).toContain('budget of 1000000');
  });

  it.runIf(IS_FULL)('the 100th nested call parks, and terminating the first ends them all', async () => {
    const main = await tenant(inLine(call('again', 'main')));
    await main.start();
    expect((await main.parked()).message).toContain('100 nested calls');
    await main.sdk.terminate('it', WHY);
    await main.reaches("status = 'terminated'", 101);
  });
});
