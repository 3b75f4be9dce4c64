import { defineMessages } from '../i18n/catalogue.ts';

export const t = defineMessages('accounts', {
  firstDay: 'First day away',
  lastDay: 'Last day away',
  substitute: 'Substitute',
  substituteHint: 'Only approvers, operators and administrators can stand in.',
  findPerson: 'Search by name',
  searching: 'Searching…',
  nobodyFound: 'Nobody found',
  named: '{name} ({username})',
  saveAbsence: 'Save absence',
  absenceSaved: 'Absence saved',
  endAbsence: '{isNow, select, true {End it now} other {Call it off}}',
  absenceEnded: 'Absence removed',
  absence:
    '{isNow, select, true {Away until {until}} other {Away from {from} to {until}}}. {isCovered, select, true {{name} stands in.} other {{name} can no longer stand in: choose someone else.}}',
  device: '{browser} on {system}',
  unknownDevice: 'Unknown browser',
  thisDevice: 'This browser',
  sessions: 'Sessions',
  signedIn: 'signed in',
  lastSeen: 'last active',
  endSession: 'Sign out',
  endSessionOf: 'Sign out {device} at {address}',
  endOthers: '{hasCurrent, select, true {Sign out everywhere else} other {Sign out everywhere}}',
  sessionsEnded: 'Signed out',
  noSessions: 'Not signed in anywhere.',
});
