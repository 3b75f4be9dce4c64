import { defineMessages } from '../../../shared/i18n/catalogue.ts';

export const t = defineMessages('cockpit.incidents', {
  groups: 'Incidents by cause',
  intro:
    'Incidents at one step whose messages differ only in ids, numbers or times have one cause. The latest is shown.',
  onlyProcess: 'Only {process}.',
  allProcesses: 'Show every process',
  cause: 'Cause',
  parked: 'Parked',
  owner: 'Owner',
  first: 'First',
  latest: 'Latest',
  instances: '{count, plural, one {# instance} other {# instances}}',
  incidents: '{count, plural, one {# incident} other {# incidents}}',
  inDoubt: 'Effect in doubt',
  retry: 'Retry all',
  retryNamed: 'Retry all at {step}: {message}',
  more: 'Show more causes',
  none: 'Nothing is parked',
  noneOf: 'Nothing of {process} is parked',
  noneHint: 'A step that cannot go on by itself shows here at once. An alert can tell you too.',
  setUpAlerts: 'Set up alerts',
});
