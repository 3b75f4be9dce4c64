import { defineMessages } from '../../shared/i18n/catalogue.ts';

export const t = defineMessages('profile', {
  title: 'Profile',
  account: 'Account',
  accountHint: 'An administrator can change these.',
  name: 'Name',
  username: 'Username',
  email: 'E-mail address',
  roles: 'Roles',
  groups: 'Groups',
  standsInFor: 'Standing in for',
  none: 'None',

  password: 'Password',
  passwordHint: 'Changing it signs you out everywhere else.',
  choosePassword: 'Choose a password',
  choosePasswordHint: 'Your link worked only once. Next time, sign in as “{username}” with this password.',
  currentPassword: 'Current password',
  newPassword: 'New password',
  newPasswordHint: 'At least 12 characters. A few unrelated words make a good one.',
  repeatPassword: 'New password again',
  passwordsDiffer: 'The two differ. Type the same password in both.',
  savePassword: 'Save password',
  passwordSaved: 'Password saved',
  personaPassword: 'The demo’s people have no password.',

  absence: 'Absence',
  absenceHint:
    'While you are away, your substitute sees your tasks and decides in your name. The history shows both of you.',

  mail: 'E-mail',
  mailHint: 'About tasks for you, due dates, parked work and the results of your requests.',
  mailMode: 'Tell me',
  each: 'At once, a mail for each thing',
  digest: 'Once a day, in a digest',
  off: 'Never',
  digestHour: 'Send the digest at',
  timeZone: 'Time zone',
  timeZoneHint: 'Also for the dates in mails.',
  saveMail: 'Save e-mail preference',
  mailSaved: 'E-mail preference saved',
  serverSendsNone: 'This server is not set up to send mail. Your choice applies once it is.',
  noAddress: 'You have no e-mail address here, so you get no mail. Ask an administrator to add it.',

  sessions: 'Sessions',
  sessionsHint: 'Where you are signed in. If one is not yours, sign it out and change your password.',
});
