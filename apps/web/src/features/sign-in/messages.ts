import { defineMessages } from '../../shared/i18n/catalogue.ts';

export const t = defineMessages('signIn', {
  title: 'Sign in to Millrace',
  inNamespace: 'Namespace {namespace}',
  username: 'Username',
  password: 'Password',
  submit: 'Sign in',
  lostPassword: 'No password, or lost it? Ask an administrator for a sign-in link.',
  throttled: 'There have been too many attempts. Try again in {wait}, or ask an administrator for a sign-in link.',
  expired: 'Your session has ended',
  expiredHint: 'Sign in again to go on where you were. Nothing that you typed is lost.',
});
