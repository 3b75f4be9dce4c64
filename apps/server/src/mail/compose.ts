import type { Column } from '@millrace/api';
import type { Json } from '@millrace/feel';
import { inboxKeyOf } from '../bulk/inbox-item.ts';
import { asHtml, asText, type Block } from './layout.ts';
import { sectionOf, type Section } from './news.ts';
import type { Topic } from './topics.ts';
import { WORDS } from './words.ts';

export interface Content {
  subject: string;
  text: string;
  html: string;
}

/** What a mail depends on, besides its topics. */
export interface Reader {
  /** Of their namespace's web app, with no slash at its end. */
  appUrl: string;
  timeZone: string;
}

export interface DigestPart {
  section: Section;
  topics: Topic[];
  hasMore: boolean;
}

const LONGEST = 200;
const PATHS: Record<Section, string> = {
  operations: `/inbox/${inboxKeyOf('')}`,
  parked: '/inbox/',
  due: '/inbox/',
  tasks: '/inbox/',
  requests: '/requests/',
};

/** Someone's text cannot start a line of its own, or turn the rest of one around. */
export function oneLine(text: string): string {
  const line = text.replaceAll(/[\p{Cc}\u2028\u2029\u202a-\u202e\u2066-\u2069]+/gu, ' ').trim();
  return line.length <= LONGEST ? line : `${line.slice(0, LONGEST).replace(/[\ud800-\udbff]$/, '')}…`;
}

function shown(value: Json): string {
  if (value === null) return '';
  if (typeof value === 'boolean') return value ? WORDS.yes : WORDS.no;
  if (typeof value !== 'object') return String(value);
  return Object.values(value).map(shown).filter(Boolean).join(', ');
}

const shownColumn = ({ value, currency }: Column): string =>
  currency && typeof value === 'number'
    ? value.toLocaleString(WORDS.locale, { style: 'currency', currency, maximumFractionDigits: 20 })
    : shown(value);

function factsOf({ columns, dueAt }: Topic, { timeZone }: Reader): [string, string][] {
  const facts = columns.map((column): [string, string] => [oneLine(column.name), oneLine(shownColumn(column))]);
  if (dueAt !== undefined) {
    const style = { day: 'numeric', month: 'short', year: 'numeric', hour: '2-digit', minute: '2-digit' } as const;
    facts.push([
      WORDS.dueAt,
      new Date(dueAt).toLocaleString(WORDS.locale, { ...style, timeZone, timeZoneName: 'short' }),
    ]);
  }
  return facts.filter(([, value]) => value !== '');
}

function wordsFor({ news, name, title, result = '' }: Topic): { subject: string; opening: string } {
  const facts = { name: oneLine(name), by: oneLine(news.by?.name ?? ''), result: oneLine(result) };
  return {
    subject: WORDS.about(WORDS.subject[news.kind](facts), oneLine(title)),
    opening: WORDS.opening[news.kind](facts),
  };
}

const urlOf = ({ news }: Topic, { appUrl }: Reader): string => `${appUrl}${PATHS[sectionOf(news)]}${news.key}`;

function contentOf(subject: string, blocks: Block[], { appUrl }: Reader): Content {
  const all: Block[] = [...blocks, { kind: 'footer', label: WORDS.preferences, url: `${appUrl}/profile` }];
  return { subject, text: asText(all), html: asHtml(all) };
}

/** `standsInFor` is the name of whoever is away, for a mail to their substitute. */
export function composeSingle(topic: Topic, reader: Reader, standsInFor: string | undefined): Content {
  const { subject, opening } = wordsFor(topic);
  const blocks: Block[] = [
    { kind: 'paragraph', text: opening },
    { kind: 'heading', text: oneLine(topic.title) },
    { kind: 'facts', facts: factsOf(topic, reader) },
    { kind: 'button', label: WORDS.open[sectionOf(topic.news)], url: urlOf(topic, reader) },
  ];
  if (standsInFor !== undefined) blocks.push({ kind: 'note', text: WORDS.standingIn(oneLine(standsInFor)) });
  return contentOf(subject, blocks, reader);
}

export function composeDigest(parts: DigestPart[], reader: Reader): Content {
  const blocks: Block[] = [{ kind: 'paragraph', text: WORDS.digest.opening }];
  for (const { section, topics, hasMore } of parts) {
    blocks.push({ kind: 'heading', text: WORDS.digest.section[section] });
    for (const topic of topics) {
      const detail = factsOf(topic, reader).map(([name, value]) => `${name}: ${value}`);
      blocks.push({
        kind: 'entry',
        label: wordsFor(topic).subject,
        url: urlOf(topic, reader),
        detail: detail.join(' · '),
      });
    }
    if (hasMore) blocks.push({ kind: 'note', text: WORDS.digest.more });
  }
  blocks.push({ kind: 'button', label: WORDS.digest.open, url: `${reader.appUrl}/inbox` });
  const count = parts.reduce((sum, { topics }) => sum + topics.length, 0);
  const isCut = parts.some(({ hasMore }) => hasMore);
  return contentOf(WORDS.digest.subject(count, isCut), blocks, reader);
}
