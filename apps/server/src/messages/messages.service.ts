import type { Sent } from '@millrace/api';
import { Injectable } from '@nestjs/common';
import { Relay } from '../follow-ups/relay.ts';
import type { Call } from '../http/endpoint.ts';
import { atMost } from '../support/at-most.ts';
import { must } from '../support/collections.ts';
import { Clock } from '../time/clock.ts';
import { readDuration } from '../time/durations.ts';
import type { Posting } from './operations.ts';
import { PostOffice } from './post-office.ts';

const DELIVERY_WAIT_MS = 2000;

@Injectable()
export class MessagesService {
  constructor(
    private readonly postOffice: PostOffice,
    private readonly relay: Relay,
    private readonly clock: Clock,
  ) {}

  publish({ namespace, receipt, body }: Call<'publishMessage'>): Promise<Sent> {
    const { name, correlationKey = '', ttl, messageId, variables = {} } = body;
    const ttlMs = ttl === undefined ? 0 : readDuration('ttl', ttl, this.clock.now());
    const operation = {
      kind: 'publish',
      name,
      correlationKey: String(correlationKey),
      ttlMs,
      messageId,
      variables,
    } as const;
    return this.send({ namespace, receipt, operation });
  }

  broadcast({ namespace, receipt, body: { name, variables = {} } }: Call<'broadcastSignal'>): Promise<Sent> {
    return this.send({ namespace, receipt, operation: { kind: 'broadcast', name, variables } });
  }

  /** It is safe once it is committed. The answer waits a little longer, so that the sender's next call sees its effect. */
  private async send(posting: Posting): Promise<Sent> {
    const { sent, partition, lanes } = await this.postOffice.submit(posting);
    await atMost(DELIVERY_WAIT_MS, this.relay.drain(partition, lanes));
    return must(sent, 'answer to a message');
  }
}
