/**
 * A real SMTP server on loopback, which keeps what it is sent.
 *
 *     const smtp = await startSmtp();
 *     const server = await startServer({ env: smtp.settings('https://millrace.example') });
 *     await expect.poll(() => smtp.to('approver@example.com')).toHaveLength(1);
 *     await smtp.stop();
 */
import { once } from 'node:events';
import type { AddressInfo } from 'node:net';
import { buffer } from 'node:stream/consumers';
import PostalMime, { type Email } from 'postal-mime';
import { SMTPServer, type SMTPServerOptions } from 'smtp-server';

export interface ReceivedMail extends Email {
  /** Of the envelope. */
  recipients: string[];
}

const refusalOf = (answer: string | undefined): Error | null =>
  answer === undefined ? null : Object.assign(new Error(answer.slice(4)), { responseCode: Number.parseInt(answer) });

export class TestSmtp {
  readonly mails: ReceivedMail[] = [];
  /** Addresses that it turns down, each with its answer, such as `550 5.1.1 No such user`. */
  readonly refused = new Map<string, string>();
  /** Answers for the next mails, which it reads to their end and then turns down. */
  readonly refusalsAfterData: string[] = [];
  readonly turnedDown: ReceivedMail[] = [];
  port = 0;
  private server: SMTPServer | undefined;

  constructor(private readonly options: SMTPServerOptions) {}

  /** The environment of a Millrace that sends through it. */
  settings(publicUrl: string): Record<string, string> {
    return {
      MILLRACE_SMTP_URL: `smtp://127.0.0.1:${this.port}`,
      MILLRACE_MAIL_FROM: 'Approvals <millrace@example.com>',
      MILLRACE_PUBLIC_URL: publicUrl,
    };
  }

  to(address: string): ReceivedMail[] {
    return this.mails.filter(({ recipients }) => recipients.includes(address));
  }

  /** After `stop`, it listens on the same port again. */
  async start(): Promise<void> {
    this.server = new SMTPServer({
      authOptional: true,
      disabledCommands: ['STARTTLS'],
      disableReverseLookup: true,
      closeTimeout: 1,
      onRcptTo: ({ address }, _session, answer) => answer(refusalOf(this.refused.get(address))),
      onData: (stream, { envelope }, answer) => {
        const recipients = envelope.rcptTo.map(({ address }) => address);
        this.receive(buffer(stream), recipients).then(answer, answer);
      },
      ...this.options,
      // A sender that is killed resets its connection.
    }).on('error', () => undefined);
    const listener = this.server.listen(this.port, '127.0.0.1');
    await once(listener, 'listening');
    this.port = (listener.address() as AddressInfo).port;
  }

  async stop(): Promise<void> {
    const { server } = this;
    this.server = undefined;
    if (server) await new Promise<void>((resolve) => server.close(resolve));
  }

  private async receive(raw: Promise<Buffer>, recipients: string[]): Promise<Error | null> {
    const mail = { ...(await PostalMime.parse(await raw)), recipients };
    const refusal = refusalOf(this.refusalsAfterData.shift());
    (refusal ? this.turnedDown : this.mails).push(mail);
    return refusal;
  }
}

export async function startSmtp(options: SMTPServerOptions = {}): Promise<TestSmtp> {
  const smtp = new TestSmtp(options);
  await smtp.start();
  return smtp;
}
