import type { OutgoingHttpHeaders } from 'node:http';
import { Injectable } from '@nestjs/common';
import type { FastifyReply } from 'fastify';
import { ApiError } from '../../http/api-error.ts';
import type { Call } from '../../http/endpoint.ts';
import { groupBy } from '../../support/collections.ts';
import { Shutdown } from '../../support/shutdown.ts';
import { Commits } from '../../write-path/commits.ts';
import type { CockpitNews } from './cockpit-news.ts';
import type { News } from './news.ts';
import { Watcher } from './watcher.ts';

const MAX_STREAMS_PER_PERSON = 50;

const HEADERS = { 'content-type': 'text/event-stream', 'cache-control': 'no-store', 'x-accel-buffering': 'no' };

/** The inboxes and cockpits that are open on this node. */
@Injectable()
export class Watchers {
  /** By namespace, each with its person's username. */
  private readonly open = new Map<number, Map<Watcher, string>>();

  constructor(commits: Commits, shutdown: Shutdown) {
    commits.on('inbox', (news) => this.tell(news));
    commits.on('cockpitDigest', (news) => this.tellCockpits(news));
    shutdown.signal.addEventListener('abort', () => this.forEach((watcher) => watcher.end()));
  }

  watch(call: Call<'watchInbox'>, reply: FastifyReply): void {
    const { namespace, principal } = call;
    const watchers = this.open.get(namespace.id) ?? new Map<Watcher, string>();
    if ([...watchers.values()].filter((username) => username === principal.id).length >= MAX_STREAMS_PER_PERSON) {
      const detail = `You have ${MAX_STREAMS_PER_PERSON} live pages open, which is the limit. Close some of them.`;
      throw new ApiError(429, 'TOO_MANY_STREAMS', detail);
    }
    const { raw } = reply.hijack();
    if (raw.destroyed) return;
    raw.writeHead(200, { ...(reply.getHeaders() as OutgoingHttpHeaders), ...HEADERS });
    const watcher = new Watcher(raw, principal, call.recheck, call.query.cockpit !== undefined);
    this.open.set(namespace.id, watchers.set(watcher, principal.id));
    raw.once('close', () => {
      watcher.end();
      watchers.delete(watcher);
    });
  }

  tell(news: News[]): void {
    for (const [namespaceId, some] of groupBy(news, (one) => one.namespaceId)) {
      for (const watcher of this.open.get(namespaceId)?.keys() ?? []) watcher.hear(some);
    }
  }

  tellCockpits(news: CockpitNews[]): void {
    for (const one of news)
      for (const watcher of this.open.get(one.namespaceId)?.keys() ?? []) watcher.hearOfCockpit(one);
  }

  lookAgain(): void {
    this.forEach((watcher) => watcher.lookAgain());
  }

  private forEach(visit: (watcher: Watcher) => void): void {
    for (const watchers of this.open.values()) for (const watcher of watchers.keys()) visit(watcher);
  }
}
