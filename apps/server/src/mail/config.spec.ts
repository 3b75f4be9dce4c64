import { expect, it } from 'vitest';
import { SetupError } from '../setup-error.ts';
import { readMailConfig } from './config.ts';

const GOOD = {
  MILLRACE_SMTP_URL: 'smtp://mail.example.com',
  MILLRACE_MAIL_FROM: 'millrace@example.com',
  MILLRACE_PUBLIC_URL: 'https://millrace.example.com/',
};

const read = (changes: NodeJS.ProcessEnv) => readMailConfig({ ...GOOD, ...changes }).sending;

it('sends nothing without an SMTP server', () => {
  expect(read({ MILLRACE_SMTP_URL: ' ' })).toBeUndefined();
});

it.each([
  ['smtp://mail.example.com', { host: 'mail.example.com', port: 587, tls: 'offered' }],
  ['smtps://mail.example.com/', { port: 465, tls: 'implicit' }],
  ['smtp://a%40b:p%3Aq@[::1]:25', { host: '::1', port: 25, tls: 'required', auth: { user: 'a@b', pass: 'p:q' } }],
  ['smtp://a:b@localhost?tls=off', { tls: 'off' }],
])('reads %s', (MILLRACE_SMTP_URL, server) => {
  expect(read({ MILLRACE_SMTP_URL })).toMatchObject({ server, publicUrl: 'https://millrace.example.com' });
});

it.each([
  ['a@example.com', 'Millrace'],
  ['Approvals <a@example.com>', 'Approvals'],
  ['"Finance, Europe" <a@example.com>', 'Finance, Europe'],
])('sends from %s', (MILLRACE_MAIL_FROM, name) => {
  expect(read({ MILLRACE_MAIL_FROM })?.from).toEqual({ name, address: 'a@example.com' });
});

it.each([
  ['MILLRACE_SMTP_URL', 'mail.example.com:25', 'is not the URL of an SMTP server'],
  ['MILLRACE_SMTP_URL', 'https://user:secret@mail.example.com', 'is not the URL of an SMTP server'],
  ['MILLRACE_SMTP_URL', 'smtp://user:secret%@mail.example.com', 'has a stray %'],
  ['MILLRACE_SMTP_URL', 'smtp://secret@mail.example.com', 'has a user or a password, but not both'],
  ['MILLRACE_SMTP_URL', 'smtp://user:25/secret@mail.example.com', 'has more than a host and a port'],
  ['MILLRACE_SMTP_URL', 'smtp://mail.example.com?sendmail=true', 'may end only in'],
  ['MILLRACE_SMTP_URL', 'smtps://mail.example.com?tls=off', 'may end only in'],
  ['MILLRACE_MAIL_FROM', '', 'is not set'],
  ['MILLRACE_MAIL_FROM', 'Millrace', 'is "Millrace"'],
  ['MILLRACE_MAIL_FROM', 'a@example.com, b@example.com', 'is "a@'],
  ['MILLRACE_PUBLIC_URL', '', 'is not set'],
  ['MILLRACE_PUBLIC_URL', 'millrace.example.com', 'is "millrace.example.com"'],
  ['MILLRACE_PUBLIC_URL', 'https://example.com/millrace', 'is "https://example.com/millrace"'],
])('refuses %s=%s, and repeats no password', (name, value, words) => {
  const reading = () => read({ [name]: value });
  expect(reading).toThrow(SetupError);
  expect(reading).toThrow(`${name} ${words}`);
  expect(reading).not.toThrow('secret');
});
