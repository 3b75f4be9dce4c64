import { Injectable } from '@nestjs/common';
import { Namespaces } from '../access/namespaces.service.ts';
import { Database } from '../database/database.ts';
import { chunksOf } from '../support/collections.ts';
import { composeDigest, composeSingle, oneLine, type Content, type DigestPart, type Reader } from './compose.ts';
import type { Sending } from './config.ts';
import type { Letter } from './letter.ts';
import { sectionOf, SECTIONS, type News } from './news.ts';
import { readPreferences } from './preferences.ts';
import { capacityFor, Recipients, type Recipient } from './recipients.ts';
import type { Mail } from './smtp.ts';
import { Topics, type Topic } from './topics.ts';

const LISTED_PER_SECTION = 25;
const LOADED_AT_ONCE = 50;

/** Writes a letter's mail from how things stand now, which may be days after its cause. */
@Injectable()
export class LetterWriter {
  constructor(
    private readonly database: Database,
    private readonly namespaces: Namespaces,
    private readonly topics: Topics,
    private readonly recipients: Recipients,
  ) {}

  /** Nothing if there is no longer anything to say to them. */
  async write({ id, namespaceId, username, isDigest, items }: Letter, sending: Sending): Promise<Mail | undefined> {
    const namespace = await this.namespaces.withId(namespaceId);
    const recipient = await this.recipients.find(namespaceId, username);
    const preferenceOf = await this.database.transaction((sql) => readPreferences(sql, namespaceId, [username]));
    const { mode, timeZone } = preferenceOf(username);
    if (!recipient || mode === 'off') return undefined;
    const place = namespace.name === 'default' ? '' : `/n/${encodeURIComponent(namespace.name)}`;
    const reader = { appUrl: sending.publicUrl + place, timeZone };
    const content = await (isDigest ? this.digest(items, recipient, reader) : this.single(items, recipient, reader));
    const to = { name: oneLine(recipient.name), address: recipient.email };
    return content && { ...content, to, messageId: `<${id}@${new URL(sending.publicUrl).hostname}>` };
  }

  private async single(items: News[], recipient: Recipient, reader: Reader): Promise<Content | undefined> {
    const [topic] = await this.stillTheirs(items, recipient);
    return topic && composeSingle(topic, reader, capacityFor(topic, recipient)?.standsInFor);
  }

  private async digest(items: News[], recipient: Recipient, reader: Reader): Promise<Content | undefined> {
    const parts: DigestPart[] = [];
    for (const section of SECTIONS) {
      const topics: Topic[] = [];
      const ofSection = items.filter((news) => sectionOf(news) === section);
      for (const some of chunksOf(ofSection, LOADED_AT_ONCE)) {
        topics.push(...(await this.stillTheirs(some, recipient)));
        if (topics.length > LISTED_PER_SECTION) break;
      }
      const hasMore = topics.length > LISTED_PER_SECTION;
      if (topics.length > 0) parts.push({ section, topics: topics.slice(0, LISTED_PER_SECTION), hasMore });
    }
    return parts.length > 0 ? composeDigest(parts, reader) : undefined;
  }

  private async stillTheirs(items: News[], recipient: Recipient): Promise<Topic[]> {
    const topics = await this.topics.current(items);
    return topics.filter((topic) => capacityFor(topic, recipient));
  }
}
