import type { ServerResponse } from 'node:http';
import { isDeepStrictEqual } from 'node:util';
import type { CockpitChange, InboxChange } from '@millrace/api';
import type { Actor } from '@millrace/engine';
import { hasRole, type Principal } from '../../access/principal.ts';
import { actorOf } from '../actors.ts';
import { isFor, MODELLERS } from '../audience.ts';
import { mergeChanges } from './cockpit-news.ts';
import { mergeNews, type News } from './news.ts';

/** Each event makes a page ask again, so a busy namespace must not send more than a few a second. */
const GATHER_MS = 200;
/** Keeps proxies from closing a quiet stream, and ends that of a session that was revoked. */
const HEARTBEAT_MS = 5000;

/** One person's stream of server-sent events. */
export class Watcher {
  private actor: Actor;
  private pending: News[] = [];
  private cockpit: CockpitChange | undefined;
  private gathering: NodeJS.Timeout | undefined;
  private readonly heartbeat = setInterval(() => void this.flush(), HEARTBEAT_MS);

  constructor(
    private readonly response: ServerResponse,
    private principal: Principal,
    private readonly recheck: () => Promise<Principal | undefined>,
    private readonly wantsCockpit: boolean,
  ) {
    this.actor = actorOf(principal);
    this.lookAgain();
  }

  hear(news: News[]): void {
    const isModeller = hasRole(this.principal, ['analyst']);
    const relevant = news.filter((one) => isFor(one, this.actor) || (isModeller && one.to.includes(MODELLERS)));
    if (relevant.length === 0) return;
    this.pending = mergeNews([...this.pending, ...relevant]);
    this.gathering ??= setTimeout(() => void this.flush(), GATHER_MS);
  }

  hearOfCockpit(change: CockpitChange): void {
    if (!this.wantsCockpit) return;
    this.cockpit = mergeChanges(this.cockpit, change);
    this.gathering ??= setTimeout(() => void this.flush(), GATHER_MS);
  }

  /** For when news may have been missed. */
  lookAgain(): void {
    this.send([]);
    this.sendToCockpit({});
  }

  end(): void {
    clearInterval(this.heartbeat);
    clearTimeout(this.gathering);
    this.response.end();
  }

  private async flush(): Promise<void> {
    const principal = await this.recheck().catch(() => undefined);
    if (!principal) return this.end();
    this.principal = principal;
    const [before, news] = [this.actor, this.pending];
    clearTimeout(this.gathering);
    [this.actor, this.pending, this.gathering] = [actorOf(principal), [], undefined];
    if (!isDeepStrictEqual(before, this.actor) || news.some(({ keys }) => keys.length === 0)) this.send([]);
    else if (news.length > 0) this.send([...new Set(news.flatMap(({ keys }) => keys))]);
    else this.write(':\n\n');
    if (this.cockpit) this.sendToCockpit(this.cockpit);
    this.cockpit = undefined;
  }

  private sendToCockpit(change: CockpitChange): void {
    if (!this.wantsCockpit || !hasRole(this.principal, ['operator', 'analyst', 'viewer'])) return;
    this.write(`event: cockpit\ndata: ${JSON.stringify(change)}\n\n`);
  }

  private send(keys: string[]): void {
    this.write(`event: changed\ndata: ${JSON.stringify({ keys } satisfies InboxChange)}\n\n`);
  }

  private write(text: string): void {
    if (this.response.writableEnded) return;
    // A reader that has stopped reading would have us hold its events for ever. It will connect again.
    if (this.response.writableNeedDrain) this.response.destroy();
    else this.response.write(text);
  }
}
