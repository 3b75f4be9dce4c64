import { Injectable, type OnApplicationBootstrap, type OnApplicationShutdown } from '@nestjs/common';
import { Channel } from '../cluster/channel.ts';
import { parseHint, payloadsOf, type Hint, type Tidings } from '../cluster/hint.ts';
import { Peers, type Presence } from '../cluster/peers.ts';
import { Database } from '../database/database.ts';
import { Watchers } from '../inbox/live/watchers.ts';
import { Polls } from '../jobs/polls.ts';
import { distinct } from '../support/collections.ts';
import { report } from '../support/report.ts';
import { Routine } from '../support/routine.ts';
import { Shutdown } from '../support/shutdown.ts';
import { Clock } from '../time/clock.ts';
import { LOOK_MS, Scheduler } from '../timers/scheduler.ts';
import { Closings } from '../workflows/closings.ts';
import { Commits } from '../write-path/commits.ts';

const SPEAK_EVERY_MS = 1000;
/** A newcomer speaks first, so a node that is alone need only test its connection. */
const ALONE_EVERY_MS = 10_000;
const RECONNECT_MS = 1000;
/** A hint goes at once, unless the last went less than this long ago. */
const APART_MS = 10;
/** What falls due later is found in time by whichever node it falls to. */
const SOON_MS = 2 * LOOK_MS;

/**
 * Tells the other nodes that this one is there, and of new jobs and timers, closed workflows, and changed inboxes and
 * cockpits. It is sent after the commit, because inside one, NOTIFY takes a lock on the whole server. A hint that is
 * lost costs only time.
 */
@Injectable()
export class Hints implements OnApplicationBootstrap, OnApplicationShutdown {
  private readonly channel: Channel;
  private readonly sending: Routine;
  /** Sending outlasts other background work, because a node that is stopping still commits. */
  private readonly lastWord = new Shutdown();
  private untold: Tidings = {};
  private sentAt = -Infinity;

  constructor(
    private readonly database: Database,
    private readonly commits: Commits,
    private readonly peers: Peers,
    private readonly polls: Polls,
    private readonly scheduler: Scheduler,
    private readonly closings: Closings,
    private readonly watchers: Watchers,
    private readonly clock: Clock,
    private readonly shutdown: Shutdown,
  ) {
    this.channel = new Channel(database, (payload) => this.receive(parseHint(payload)));
    this.sending = new Routine('Sending hints', SPEAK_EVERY_MS, this.lastWord, () => this.send(peers.ownPresence));
  }

  onApplicationBootstrap(): void {
    if (this.database.embedded) return;
    const { commits, clock } = this;
    commits.on('jobs', (partition) => this.tell((all) => (all.jobs = distinct([...(all.jobs ?? []), partition]))));
    commits.on('due', (at) => {
      if (clock.isStopped || at - clock.now() > SOON_MS) return;
      this.tell((all) => (all.dueAt = Math.min(all.dueAt ?? at, at)));
    });
    commits.on('closed', (runs) => this.tell((all) => (all.closed ??= []).push(...runs.map(({ name }) => name))));
    commits.on('inbox', (news) => this.tell((all) => (all.inbox ??= []).push(...news)));
    commits.on('cockpitDigest', (news) => this.tell((all) => (all.cockpit ??= []).push(...news)));
    this.shutdown.signal.addEventListener('abort', () => this.sendSoon());
    new Routine('Listening for hints', RECONNECT_MS, this.shutdown, () => this.listen()).runWithin(0);
  }

  async onApplicationShutdown(): Promise<void> {
    await this.shutdown.finished();
    this.lastWord.begin();
    await this.lastWord.finished();
    await this.send('gone').catch((error: unknown) => report('Taking leave of the other nodes failed', error));
    await this.channel.close();
  }

  /** A node that is alone spares the database its hints. */
  private tell(add: (untold: Tidings) => unknown): void {
    if (this.peers.isAlone) {
      this.untold.isIncomplete = true;
      return;
    }
    add(this.untold);
    this.sendSoon();
  }

  private sendSoon(): void {
    this.sending.runWithin(Math.max(0, this.sentAt + APART_MS - performance.now()));
  }

  private async send(presence: Presence): Promise<void> {
    if (!this.channel.isOpen) {
      this.untold = { isIncomplete: true };
      return;
    }
    const { isAlone } = this.peers;
    if (isAlone && presence !== 'gone' && performance.now() - this.sentAt < ALONE_EVERY_MS) return;
    const tidings = this.untold;
    // It stays said until there is someone to hear it.
    this.untold = isAlone ? { isIncomplete: tidings.isIncomplete } : {};
    this.sentAt = performance.now();
    try {
      await this.channel.send(payloadsOf({ from: this.peers.ownId, presence }, tidings));
    } catch (error) {
      this.untold.isIncomplete = true;
      throw error;
    }
  }

  private async listen(): Promise<void> {
    if (this.channel.isOpen) return;
    await this.channel.open();
    this.sentAt = -Infinity;
    this.lookAgain();
    this.sendSoon();
  }

  private receive(hint: Hint | undefined): void {
    if (!hint || hint.from === this.peers.ownId) return;
    // A newcomer is answered at once, so that it need not do all the work for a second.
    if (this.peers.hear(hint.from, hint.presence)) this.sendSoon();
    if (hint.isIncomplete) this.lookAgain();
    if (hint.dueAt !== undefined) this.scheduler.wakeAt(hint.dueAt);
    for (const partition of hint.jobs ?? []) this.polls.lookAgain(partition);
    this.closings.wake((hint.closed ?? []).map((name) => ({ name })));
    this.watchers.tell(hint.inbox ?? []);
    this.watchers.tellCockpits(hint.cockpit ?? []);
  }

  private lookAgain(): void {
    this.polls.lookAgain();
    this.closings.lookAgain();
    this.watchers.lookAgain();
  }
}
