import { defineMessages } from '../../../shared/i18n/catalogue.ts';

export const t = defineMessages('cockpit', {
  title: 'Cockpit',
  overview: 'Overview',
  instances: 'Instances',
  incidents: 'Incidents',
  operations: 'Bulk operations',
  queues: 'Workers and queues',
  messages: 'Unmatched messages',
  alerts: 'Alerts',
  audit: 'Audit log',
  reason: 'Reason',
  reasonHint: 'It is kept in the audit log, under your name.',
});
