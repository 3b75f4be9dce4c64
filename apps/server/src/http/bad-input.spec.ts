import { definitions, job, on, processOf, start } from '@millrace/engine/diagrams';
import { beforeAll, describe, expect, it } from 'vitest';
import { inLine, refusal, useNodes, type Tenant } from '../spec-support/nodes.ts';

const cluster = useNodes(1);
let tenant: Tenant;
const diagram = definitions(processOf('main', inLine(job('work'))));
const withInput = (json: string) => `{"workflowType":"main","input":{"value":${json}}}`;
const upload = (content: string | Uint8Array, name = 'main.bpmn') => {
  const form = new FormData();
  form.append('file', new Blob([content]), name);
  return form;
};

beforeAll(async () => {
  tenant = await cluster.tenant();
  await tenant.deploy(inLine(job('work')));
});

describe('a start is refused, and changes nothing, for', () => {
  it.each([
    ['malformed JSON', '{"workflowType":', refusal(400, 'MALFORMED_JSON')],
    ['bytes that are not UTF-8', Buffer.from(withInput('"é"'), 'latin1'), refusal(400, 'MALFORMED_JSON', 'UTF-8')],
    ['a list', '[]', refusal(400, 'INVALID_REQUEST', 'expected object')],
    ['null', 'null', refusal(400, 'INVALID_REQUEST')],
    ['no body', '', refusal(400, 'INVALID_REQUEST', 'workflowType is missing')],
    [
      'a misspelt field',
      { workflowType: 'main', inputs: {} },
      refusal(400, 'INVALID_REQUEST', /"inputs".*takes.*input/),
    ],
    ['input that is no object', { workflowType: 'main', input: [1] }, refusal(400, 'INVALID_REQUEST', 'input')],
    ['a NUL in a value', withInput('"a\\u0000b"'), refusal(400, 'INVALID_TEXT', 'NUL')],
    ['a NUL in a name', withInput('{"\\u0000":1}'), refusal(400, 'INVALID_TEXT', 'NUL')],
    ['half a surrogate pair', withInput('"\\ud83d"'), refusal(400, 'INVALID_TEXT', 'surrogate')],
    ['an integer above 2^53', withInput('9007199254740993'), refusal(400, 'NUMBER_TOO_LARGE', 'string')],
    ['one below -2^53', withInput('[-12345678901234567890]'), refusal(400, 'NUMBER_TOO_LARGE')],
    ['one written with an exponent', withInput('9.007199254740993e15'), refusal(400, 'NUMBER_TOO_LARGE')],
    ['a number that overflows', withInput('1e999'), refusal(400, 'NUMBER_TOO_LARGE')],
    ['deep nesting', withInput('['.repeat(500_000) + ']'.repeat(500_000)), refusal(400, 'JSON_TOO_DEEP', '100')],
    ['a body over the limit', withInput(`"${'x'.repeat(2 ** 21)}"`), refusal(413, 'BODY_TOO_LARGE', '2097152')],
    ['an upload', upload(diagram), refusal(400, 'INVALID_REQUEST', 'JSON')],
    ['a long id', { workflowType: 'main', workflowId: 'x'.repeat(256) }, refusal(400, 'INVALID_REQUEST', 'workflowId')],
    ['an unknown process', { workflowType: 'other' }, refusal(404, 'PROCESS_NOT_FOUND', '"other"')],
    ['an unknown version', { workflowType: 'main', version: 2 }, refusal(404, 'PROCESS_NOT_FOUND', 'version 2')],
  ])('%s', async (_, body, expected) => {
    const before = await tenant.count();
    expect(await tenant.post('/workflows', body)).toMatchObject(expected);
    expect(await tenant.count()).toBe(before);
  });
});

it.each([
  ['/workflows/a%00b', refusal(400, 'INVALID_TEXT')],
  ['/workflows/%ff', refusal(400, 'INVALID_REQUEST')],
  [`/workflows/${'x'.repeat(3000)}`, { status: expect.toBeOneOf([404, 414]), body: { code: expect.any(String) } }],
  ['/workflows/w?wait=soon', refusal(400, 'INVALID_REQUEST', 'wait')],
  ['/workflows/w?wait=61s', refusal(400, 'WAIT_TOO_LONG', '60s')],
  ['/workflows/w?executionId=%00', refusal(400, 'INVALID_TEXT', 'The query')],
  ['/workflows/w/history?cursor=x', refusal(400, 'INVALID_CURSOR')],
  ['/workflows/w/history?limit=1001', refusal(400, 'INVALID_REQUEST', 'limit')],
  ['/workflows/w', refusal(404, 'WORKFLOW_NOT_FOUND', '"w"')],
  ['/nothing', refusal(404, 'ROUTE_NOT_FOUND')],
])('GET %s is refused', async (path, expected) => {
  expect(await tenant.get(path)).toMatchObject(expected);
});

it.each(['x', '0', '-1', '1.5', '99999999999999999999', '9223372036854775807'])(
  'no job or task has the key %s',
  async (key) => {
    expect(await tenant.post(`/jobs/${key}/complete`, { leaseToken: 't' })).toMatchObject(
      refusal(404, 'JOB_NOT_FOUND'),
    );
    expect(await tenant.post(`/jobs/${key}/heartbeat`, { leaseToken: 't' })).toMatchObject(
      refusal(404, 'JOB_NOT_FOUND'),
    );
    expect(await tenant.post(`/tasks/${key}/complete`)).toMatchObject(refusal(404, 'TASK_NOT_FOUND'));
  },
);

it.each([`o'brien "x"; --`, 'a/b?c#d%20e', ':id', '注文-😀', '€'.repeat(255), '__proto__'])(
  'keeps the id %s as text',
  async (id) => {
    const input = JSON.parse(
      '{"__proto__":{"a":1},"text":"\\\\u0000 \\ud83d\\ude00 [[ 12345678901234567890","n":[9007199254740992,1e21,0.1234567890123456789]}',
    );
    await tenant.post('/workflows', { workflowType: 'main', workflowId: id, input });
    const { workflowId, variables } = await tenant.sdk.get(id);
    expect(workflowId).toBe(id);
    expect(JSON.stringify(variables)).toBe(JSON.stringify(input));
    expect(await tenant.count(`workflowId = '${id.replaceAll("'", "''")}'`)).toBe(1);
  },
);

it('reads JSON with a BOM, with nulls for unset fields, or under the content type that curl gives it', async () => {
  const body = '\ufeff{"workflowType":"main","workflowId":null,"input":null}';
  const headers = { 'content-type': 'application/x-www-form-urlencoded' };
  expect(await tenant.post('/workflows', body, { headers })).toMatchObject({ status: 201 });
});

describe('a deployment', () => {
  it('is the same from an upload, from text and from base64', async () => {
    const forms = [
      upload(diagram),
      { resources: [{ name: 'renamed.bpmn', content: diagram }] },
      { resources: [{ name: 'main.bpmn', content: btoa(diagram), encoding: 'base64' }] },
    ];
    for (const body of forms) {
      expect((await tenant.post('/deployments', body)).body.processes).toEqual([{ id: 'main', version: 1 }]);
    }
  });

  it('of text runs as it was sent, whatever encoding it declares', async () => {
    const content = `<?xml version="1.0" encoding="ISO-8859-1"?>${definitions(processOf('latin', inLine(job('prüfen'))))}`;
    await tenant.post('/deployments', { resources: [{ name: 'latin.bpmn', content }] });
    const { workflowId } = await tenant.sdk.start({ workflowType: 'latin' });
    expect((await tenant.sdk.get(workflowId)).active).toEqual(['prüfen']);
  });

  it('may be larger than other bodies, up to its own limit', async () => {
    const padded = (bytes: number) => `${definitions(processOf('large', inLine()))}<!--${' '.repeat(bytes)}-->`;
    expect(await tenant.post('/deployments', upload(padded(3_000_000)))).toMatchObject({ status: 200 });
    for (const body of [upload(padded(21_000_000)), { resources: [{ name: 'a', content: padded(21_000_000) }] }]) {
      expect(await tenant.post('/deployments', body)).toMatchObject(refusal(413, 'BODY_TOO_LARGE', 'DEPLOYMENT_BYTES'));
    }
  });

  it('with one malformed file deploys none', async () => {
    const resources = [
      { name: 'good.bpmn', content: definitions(processOf('good', inLine())) },
      { name: 'bad.bpmn', content: '<definitions>\n<process>' },
    ];
    const answer = await tenant.post('/deployments', { resources });
    expect(answer).toMatchObject(refusal(400, 'INVALID_DEPLOYMENT', 'bad.bpmn'));
    expect(answer.body.problems).toMatchObject([{ severity: 'error', resource: 'bad.bpmn', line: 2 }]);
    expect(await tenant.post('/workflows', { workflowType: 'good' })).toMatchObject({ status: 404 });
  });

  it('that is not base64, or starts on a name that cannot be stored, is refused', async () => {
    const spaced = { name: 'a.bpmn', content: `${' '.repeat(1_000_000)}!`, encoding: 'base64' };
    expect(await tenant.post('/deployments', { resources: [spaced] })).toMatchObject(
      refusal(400, 'INVALID_REQUEST', 'base64'),
    );
    const content = definitions(processOf('odd', start('start', on.signal('go')))).replace(
      'name="go"',
      `name='="a\\u0000"'`,
    );
    expect(await tenant.post('/deployments', { resources: [{ name: 'a.bpmn', content }] })).toMatchObject(
      refusal(400, 'INVALID_DEPLOYMENT'),
    );
  });

  it('from a broken upload is refused', async () => {
    const headers = { 'content-type': 'multipart/form-data; boundary=b' };
    const cut = '--b\r\ncontent-disposition: form-data; name="f"; filename="a.bpmn"\r\n\r\n<defin';
    expect(await tenant.post('/deployments', cut, { headers })).toMatchObject({ status: 400 });
    expect(
      await tenant.post('/deployments', 'x', { headers: { 'content-type': 'multipart/form-data' } }),
    ).toMatchObject({ status: 400 });
  });
});
