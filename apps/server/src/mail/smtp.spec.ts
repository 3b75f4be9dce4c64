import { expect, it, onTestFinished } from 'vitest';
import { startSmtp, type TestSmtp } from '../../../../e2e/support/smtp.ts';
import { must } from '../support/collections.ts';
import { readMailConfig } from './config.ts';
import { sendMail } from './smtp.ts';

const MAIL = {
  subject: 'A',
  text: 'B',
  html: 'C',
  messageId: '<1@example.com>',
  to: { name: 'D', address: 'd@example.com' },
};

async function listen(options?: Parameters<typeof startSmtp>[0]): Promise<TestSmtp> {
  const smtp = await startSmtp(options);
  onTestFinished(() => smtp.stop());
  return smtp;
}

function sendTo(smtp: TestSmtp, { login = '', query = '', signal = new AbortController().signal } = {}) {
  const MILLRACE_SMTP_URL = `smtp://${login}127.0.0.1:${smtp.port}${query}`;
  const { sending } = readMailConfig({ ...smtp.settings('https://millrace.example'), MILLRACE_SMTP_URL });
  return sendMail(must(sending, 'settings'), MAIL, signal);
}

it.each([
  ['550 5.1.1 No such user', 'refused'],
  ['452 4.2.2 The mailbox is full', 'deferred'],
  ['554 5.7.1 Relaying is not allowed', 'deferred'],
  ['530 5.7.0 Sign in first', 'outage'],
])('takes "%s" as %s', async (answer, kind) => {
  const smtp = await listen();
  smtp.refused.set(MAIL.to.address, answer);
  expect(await sendTo(smtp)).toEqual({ kind, cause: expect.stringContaining(answer) });
});

it('sends a password in the clear only if told to, and keeps the mail if it is wrong', async () => {
  const passwords: unknown[] = [];
  const smtp = await listen({
    authOptional: false,
    allowInsecureAuth: true,
    onAuth({ password }, _session, answer) {
      passwords.push(password);
      answer(password === 'right' ? null : new Error('Wrong password'), { user: 'user' });
    },
  });

  expect(await sendTo(smtp, { login: 'user:secret@' })).toMatchObject({ kind: 'outage' });
  expect(await sendTo(smtp, { login: 'user:wrong@', query: '?tls=off' })).toMatchObject({ kind: 'outage' });
  expect(await sendTo(smtp, { login: 'user:right@', query: '?tls=off' })).toBeUndefined();

  expect(passwords).toEqual(['wrong', 'right']);
  expect(smtp.mails).toHaveLength(1);
});

it('sends nothing to a server whose certificate it cannot trust', async () => {
  const smtp = await listen({ disabledCommands: [] });
  expect(await sendTo(smtp)).toEqual({ kind: 'outage', cause: expect.stringContaining('certificate') });
});

it('lets go of a silent server when it is cut off', async () => {
  const cutOff = new AbortController();
  const smtp = await listen({ onMailFrom: () => cutOff.abort() });
  expect(await sendTo(smtp, { signal: cutOff.signal })).toMatchObject({ kind: 'outage' });
});
