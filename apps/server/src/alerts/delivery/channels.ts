import { STATUS_CODES } from 'node:http';
import type { AlertChannel } from '@millrace/api';
import { Injectable } from '@nestjs/common';
import { AccessConfig } from '../../access/config.ts';
import { Namespaces } from '../../access/namespaces.service.ts';
import { errorCode } from '../../database/errors.ts';
import { conflict, invalid } from '../../http/api-error.ts';
import { MailConfig } from '../../mail/config.ts';
import { callOut, OutboundPolicy, OutboundRefused } from '../../outbound/index.ts';
import { decode } from '../../storage/codec.ts';
import { distinct, must } from '../../support/collections.ts';
import type { Rule } from '../rules.repository.ts';
import { mailContent, webhookBody } from './content.ts';
import type { DeliveryRow, Message } from './outbox.ts';
import { signedHeaders } from './signature.ts';

export interface Attempt {
  /** After a `setback` it is tried again. */
  outcome: 'delivered' | 'setback' | 'refused';
  result: string;
}

const TIMEOUT_MS = 15_000;
const GONE = 410;

const NO_MAIL = 'This server sends no e-mail. Ask whoever runs it to set MILLRACE_SMTP_URL, or use a webhook.';

/** As they are stored and shown. A webhook is known by its origin, because its path may be a secret. */
export const recipientsOf = (channel: AlertChannel): string[] =>
  channel.type === 'email' ? distinct(channel.to) : [new URL(channel.url).origin];

function attemptOf(status: number): Attempt {
  const answer = `${status} ${STATUS_CODES[status] ?? ''}`.trim();
  if (status >= 200 && status < 300) return { outcome: 'delivered', result: answer };
  const advice = status >= 300 && status < 400 ? '. Redirects are not followed: give the final address.' : '';
  return { outcome: status === GONE ? 'refused' : 'setback', result: answer + advice };
}

/** Sends one delivery, once. */
@Injectable()
export class Channels {
  constructor(
    private readonly mail: MailConfig,
    private readonly policy: OutboundPolicy,
    private readonly access: AccessConfig,
    private readonly namespaces: Namespaces,
  ) {}

  /** Refuses a channel that is known not to work. It connects to nothing. */
  check(channel: AlertChannel): void {
    if (channel.type === 'email') {
      if (!this.mail.sending) throw conflict('NO_MAIL_SERVER', NO_MAIL);
      return;
    }
    try {
      this.policy.check(channel.url);
    } catch (error) {
      throw error instanceof OutboundRefused ? invalid('ADDRESS_REFUSED', error.message) : error;
    }
  }

  async send(delivery: DeliveryRow, { channel, secret }: Rule, cutOff: AbortSignal): Promise<Attempt> {
    const { name: namespace } = await this.namespaces.withId(delivery.namespace_id);
    const message = decode<Message>('value', delivery.message);
    if (channel.type === 'email') return this.sendMail(delivery, message, namespace, cutOff);
    const { publicUrl } = this.access;
    const body = JSON.stringify(webhookBody(message, delivery.created_at, { namespace, publicUrl }));
    // The receiver compares this time with its own, so it is real time also under a test clock.
    const signed = signedHeaders(must(secret, 'secret of a webhook'), delivery.message_id, Date.now(), body);
    return this.post(
      channel.url,
      { 'content-type': 'application/json', 'user-agent': 'Millrace', ...signed },
      body,
      cutOff,
    );
  }

  private async post(
    url: string,
    headers: Record<string, string>,
    body: string,
    signal: AbortSignal,
  ): Promise<Attempt> {
    try {
      // The answer's body is never read, so a webhook cannot be used to look at another service's pages.
      const request = { method: 'POST', url, headers, body, signal, timeoutMs: TIMEOUT_MS, maxBodyBytes: 0 };
      return attemptOf((await callOut(this.policy, request)).status);
    } catch (error) {
      return { outcome: 'setback', result: (error as Error).message || (errorCode(error) ?? 'No connection') };
    }
  }

  private async sendMail(
    { message_id: id, recipient }: DeliveryRow,
    message: Message,
    namespace: string,
    cutOff: AbortSignal,
  ): Promise<Attempt> {
    const { sending } = this.mail;
    if (!sending) return { outcome: 'setback', result: NO_MAIL };
    const { publicUrl } = sending;
    const { sendMail } = await import('../../mail/smtp.ts');
    const envelope = { to: { name: '', address: recipient }, messageId: `<${id}@${new URL(publicUrl).hostname}>` };
    const setback = await sendMail(sending, { ...mailContent(message, { namespace, publicUrl }), ...envelope }, cutOff);
    if (!setback) return { outcome: 'delivered', result: 'Taken by the mail server' };
    return { outcome: setback.kind === 'refused' ? 'refused' : 'setback', result: setback.cause };
  }
}
