import type { CockpitNews } from '../inbox/live/cockpit-news.ts';
import { mergeNews, type News } from '../inbox/live/news.ts';
import type { Presence } from './peers.ts';

/** What a node's commits have done. */
export interface Tidings {
  /** Partitions. */
  jobs?: number[];
  /** The earliest time at which something new falls due, if that is soon. */
  dueAt?: number;
  /** By `workflowName`. */
  closed?: string[];
  inbox?: News[];
  cockpit?: CockpitNews[];
  /** Some were never told, so everything should be looked at again. */
  isIncomplete?: boolean;
}

export interface Sender {
  from: string;
  presence: Presence;
}

export type Hint = Sender & Tidings;

/** Nodes of two versions run side by side in an upgrade. They ignore fields that they do not know, and other formats. */
const FORMAT = 1;
/** PostgreSQL takes 8,000 bytes. */
const MAX_LIST_BYTES = 7000;

export function parseHint(payload: string): Hint | undefined {
  try {
    const hint = JSON.parse(payload) as Hint & { format: number };
    return hint.format === FORMAT && typeof hint.from === 'string' ? hint : undefined;
  } catch {
    return undefined;
  }
}

const bytesOf = (item: unknown): number => Buffer.byteLength(JSON.stringify(item)) + 1;

/** Lists that each fit into one hint. */
function inPortions<Item>(items: Item[]): Item[][] {
  const portions: Item[][] = [];
  let bytes = Infinity;
  for (const item of items) {
    const size = bytesOf(item);
    if (bytes + size > MAX_LIST_BYTES) {
      portions.push([]);
      bytes = 0;
    }
    portions.at(-1)?.push(item);
    bytes += size;
  }
  return portions;
}

/** News for a very large audience goes without its keys, so that it need not say who is barred. */
const fitting = (news: News): News[] =>
  bytesOf(news) <= MAX_LIST_BYTES ? [news] : news.to.map((tag) => ({ ...news, keys: [], to: [tag], barred: [] }));

/** At least one, so that a node with nothing to tell is still heard. */
export function payloadsOf(sender: Sender, { closed = [], inbox = [], cockpit = [], ...rest }: Tidings): string[] {
  const [firstClosed, ...moreClosed] = inPortions(closed);
  const portions: Tidings[] = [
    { ...rest, closed: firstClosed },
    ...moreClosed.map((names) => ({ closed: names })),
    ...inPortions(mergeNews(inbox).flatMap(fitting)).map((news) => ({ inbox: news })),
    ...inPortions(cockpit).map((news) => ({ cockpit: news })),
  ];
  return portions.map((portion) => JSON.stringify({ format: FORMAT, ...sender, ...portion }));
}
