import { expect, it } from 'vitest';
import type { Parts } from '../../../../e2e/support/people.ts';
import { inLine, refusal, useNodes } from '../spec-support/nodes.ts';
import { deployOffice, taskKey, userTask } from '../spec-support/office.ts';

const cluster = useNodes(1);
const LIMIT = 10 * 1024 * 1024;

async function uploader() {
  const tenant = await cluster.tenant();
  await deployOffice(tenant, inLine(userTask('approve', { groups: 'finance' })));
  const person = await tenant.people.add('approver', { groups: ['finance'] });
  await tenant.start('invoice');
  const id = await taskKey(tenant, 'invoice');
  const upload = (body: Buffer, headers: Parts['headers'] = {}, name = 'scan') =>
    person.attempt('addAttachment', { id, query: { name }, body, headers });
  const download = async (attachment: string) =>
    (await person.fetch('downloadAttachment', { id, query: { id: attachment } })).text();
  return { upload, download };
}

it('takes a file up to its own limit, which is past that of other bodies', async () => {
  const { upload } = await uploader();
  expect((await upload(Buffer.alloc(LIMIT))).status).toBe(201);
  expect(await upload(Buffer.alloc(LIMIT + 1))).toMatchObject(
    refusal(413, 'BODY_TOO_LARGE', 'MILLRACE_LIMIT_ATTACHMENT_BYTES'),
  );
});

it.each(['application/json', 'text/plain', undefined])('keeps the bytes of a file sent as %s', async (type) => {
  const { upload, download } = await uploader();
  const { body } = await upload(Buffer.from('{ not JSON'), { 'content-type': type });
  expect(await download(body.id)).toBe('{ not JSON');
});

it('says how to send a file to whoever wraps it in a form', async () => {
  const { upload } = await uploader();
  const answer = await upload(Buffer.from('--x--'), { 'content-type': 'multipart/form-data; boundary=x' });
  expect(answer).toMatchObject(refusal(400, 'INVALID_REQUEST', '--data-binary'));
});

it('knows a repeat by its name and its bytes', async () => {
  const { upload } = await uploader();
  const headers = { 'idempotency-key': 'once' };
  const first = await upload(Buffer.from('one'), headers);

  expect((await upload(Buffer.from('one'), headers)).body).toEqual(first.body);
  expect(await upload(Buffer.from('two'), headers)).toMatchObject(refusal(422, 'IDEMPOTENCY_KEY_REUSED'));
  expect(await upload(Buffer.from('one'), headers, 'other')).toMatchObject(refusal(422, 'IDEMPOTENCY_KEY_REUSED'));
});
