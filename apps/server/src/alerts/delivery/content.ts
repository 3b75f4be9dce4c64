import type { Alert, AlertMessage } from '@millrace/api';
import { formatDuration } from '@millrace/bpmn';
import { oneLine, type Content } from '../../mail/compose.ts';
import { asHtml, asText, type Block } from '../../mail/layout.ts';
import type { Message } from './outbox.ts';

/** Where a message comes from. */
export interface Origin {
  namespace: string;
  publicUrl: string | undefined;
}

const MAX_IN_MAIL = 10;

const TITLES = { 'alert.firing': 'Alert', 'alert.cleared': 'Cleared', 'alert.test': 'Test' } as const;

const cockpitOf = ({ namespace, publicUrl }: Origin): string =>
  `${publicUrl}${namespace === 'default' ? '' : `/n/${encodeURIComponent(namespace)}`}/cockpit`;

function linkTo({ filter, jobType }: Alert, origin: Origin): string {
  if (filter !== null) return `${cockpitOf(origin)}/instances?filter=${encodeURIComponent(filter)}`;
  return `${cockpitOf(origin)}/${jobType === null ? 'alerts' : 'queues'}`;
}

export function webhookBody({ type, rule, alerts }: Message, at: Date, origin: Origin): AlertMessage {
  const linked = alerts.map((alert) => ({ ...alert, url: origin.publicUrl ? linkTo(alert, origin) : null }));
  return { type, timestamp: at.toISOString(), data: { namespace: origin.namespace, rule, alerts: linked } };
}

function timeOf({ since, clearedAt }: Alert): string {
  const start = `${since.slice(0, 16).replace('T', ' ')} UTC`;
  if (clearedAt === null) return `Since ${start}`;
  const seconds = Math.ceil((Date.parse(clearedAt) - Date.parse(since)) / 1000);
  return `From ${start}, for ${formatDuration(seconds * 1000)}`;
}

const REMARKS = {
  'alert.firing': 'You will get one more mail when this has cleared.',
  'alert.cleared': 'This is no longer so:',
  'alert.test': 'This is a test. Nothing is wrong, and alerts of this rule will reach you like this mail.',
} as const;

export function mailContent({ type, rule, alerts }: Message, origin: Origin & { publicUrl: string }): Content {
  const subject = `${TITLES[type]}: ${oneLine(rule.name)}${origin.namespace === 'default' ? '' : ` (${origin.namespace})`}`;
  const entries = alerts
    .slice(0, MAX_IN_MAIL)
    .map((alert): Block => ({ kind: 'entry', label: alert.text, detail: timeOf(alert), url: linkTo(alert, origin) }));
  const more = alerts.length - entries.length;
  const remark: Block = { kind: type === 'alert.firing' ? 'note' : 'paragraph', text: REMARKS[type] };
  const list: Block[] = more > 0 ? [...entries, { kind: 'paragraph', text: `And ${more} more.` }] : entries;
  const blocks: Block[] = [
    { kind: 'heading', text: subject },
    ...(type === 'alert.firing' ? [...list, remark] : [remark, ...list]),
    { kind: 'footer', label: 'Alert rules, and who gets these mails', url: `${cockpitOf(origin)}/alerts` },
  ];
  return { subject, text: asText(blocks), html: asHtml(blocks) };
}
