import { setTimeout as sleep } from 'node:timers/promises';
import { Injectable, Logger, type OnApplicationBootstrap, type OnModuleDestroy } from '@nestjs/common';
import { Counter } from 'prom-client';
import type { BackgroundQueue, Verdict } from '../background/queue.ts';
import { Pause } from '../backup/pause.ts';
import { Database } from '../database/database.ts';
import { Metrics } from '../operations/metrics.ts';
import { report } from '../support/report.ts';
import { Routine } from '../support/routine.ts';
import { Shutdown } from '../support/shutdown.ts';
import { Commits } from '../write-path/commits.ts';
import { oneLine } from './compose.ts';
import { MailConfig, type Sending } from './config.ts';
import { LetterWriter } from './letter-writer.ts';
import type { Letter } from './letter.ts';
import { MailRelay } from './relay.ts';
import type { Mail, Setback } from './smtp.ts';

const SWEEP_MS = 2000;
const AT_ONCE = 4;
/** However much mail is waiting, a server that is down is asked only a few times a second. */
const AFTER_OUTAGE_MS = 1000;
/** Five days, at the longest pause. */
const MOST_DEFERRALS = 1440;
/** A mail that is cut off may have arrived, and would then arrive twice. So it gets this long to finish. */
const GRACE_MS = 3000;

type Outcome = 'sent' | 'dropped' | Setback['kind'];

/** Runs the relay and the queue's worker. Without an SMTP server it does nothing, and loads neither library. */
@Injectable()
export class Mailer implements OnApplicationBootstrap, OnModuleDestroy {
  private readonly logger = new Logger('Mail');
  private readonly cutOff = new AbortController();
  private readonly tries: Counter<'outcome'>;
  private queue: BackgroundQueue<Letter> | undefined;
  private round: Promise<unknown> = Promise.resolve();

  constructor(
    private readonly config: MailConfig,
    private readonly database: Database,
    private readonly pause: Pause,
    private readonly relay: MailRelay,
    private readonly writer: LetterWriter,
    private readonly commits: Commits,
    private readonly shutdown: Shutdown,
    { registry }: Metrics,
  ) {
    const help = 'Tries to send a mail, by how they ended';
    this.tries = new Counter({
      name: 'millrace_mail_tries_total',
      help,
      labelNames: ['outcome'],
      registers: [registry],
    });
  }

  async onApplicationBootstrap(): Promise<void> {
    const { sending } = this.config;
    if (!sending) return;
    const [{ openQueue }, { sendMail }] = await Promise.all([import('../background/queue.ts'), import('./smtp.ts')]);
    const send = (mail: Mail): Promise<Setback | undefined> => sendMail(sending, mail, this.cutOff.signal);
    const open = async (): Promise<BackgroundQueue<Letter>> =>
      (this.queue ??= await openQueue<Letter>(this.database, {
        name: 'mail',
        concurrency: AT_ONCE,
        work: (letter) => this.deliver(letter, sending, send),
      }));
    if (!this.pause.isOn) await open();

    const passOn = async (): Promise<void> => {
      if (!this.pause.isOn && (await this.relay.passOn(await open()))) outbox.runWithin(0);
    };
    const closeDigests = async (): Promise<void> => {
      if (await this.relay.closeDigests()) outbox.runWithin(0);
    };
    const outbox = new Routine('Passing on mail', SWEEP_MS, this.shutdown, () => (this.round = passOn()));
    outbox.runWithin(0);
    new Routine('Gathering digests', SWEEP_MS, this.shutdown, closeDigests).runWithin(0);
    this.commits.on('mail', () => outbox.runWithin(0));
  }

  async onModuleDestroy(): Promise<void> {
    const grace = setTimeout(() => this.cutOff.abort(), GRACE_MS);
    await this.round.catch(() => undefined);
    await this.queue?.close();
    clearTimeout(grace);
  }

  private async deliver(
    letter: Letter,
    sending: Sending,
    send: (mail: Mail) => Promise<Setback | undefined>,
  ): Promise<Verdict<Letter>> {
    const mail = await this.writer.write(letter, sending);
    const setback = mail && (await send(mail));
    const isHopeless = setback?.kind === 'deferred' && (letter.deferrals ?? 0) >= MOST_DEFERRALS;
    const outcome: Outcome = isHopeless ? 'refused' : (setback?.kind ?? (mail ? 'sent' : 'dropped'));
    this.tries.inc({ outcome });
    if (!setback) return 'done';
    const cause = oneLine(setback.cause);
    if (outcome === 'outage') {
      report('Mail is kept until the SMTP server takes it. Check that server, and MILLRACE_SMTP_URL', cause);
      await sleep(AFTER_OUTAGE_MS, undefined, { signal: this.shutdown.signal }).catch(() => undefined);
      return { again: letter };
    }
    if (outcome === 'deferred') {
      report(`A mail to the user ${letter.username} was put off, and will be tried again`, cause);
      return { again: { ...letter, deferrals: (letter.deferrals ?? 0) + 1 } };
    }
    this.logger.warn(`A mail to the user ${letter.username} was refused for good. Check their address: ${cause}`);
    return 'done';
  }
}
