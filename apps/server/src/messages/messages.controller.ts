import type { Page, ResponseOf, Sent, UnmatchedMessage } from '@millrace/api';
import { Controller } from '@nestjs/common';
import { Endpoint, Input, type Call } from '../http/endpoint.ts';
import { MessagesService } from './messages.service.ts';
import { Redirections } from './redirections.ts';
import { UnmatchedMessages } from './unmatched.ts';

@Controller()
export class MessagesController {
  constructor(
    private readonly messages: MessagesService,
    private readonly unmatched: UnmatchedMessages,
    private readonly redirections: Redirections,
  ) {}

  @Endpoint('publishMessage')
  publish(@Input() call: Call<'publishMessage'>): Promise<Sent> {
    return this.messages.publish(call);
  }

  @Endpoint('searchUnmatchedMessages')
  searchUnmatched(@Input() call: Call<'searchUnmatchedMessages'>): Promise<Page<UnmatchedMessage>> {
    return this.unmatched.search(call);
  }

  @Endpoint('getUnmatchedMessage')
  getUnmatched(@Input() call: Call<'getUnmatchedMessage'>): Promise<ResponseOf<'getUnmatchedMessage'>> {
    return this.unmatched.get(call);
  }

  @Endpoint('deliverUnmatchedMessage')
  deliverUnmatched(@Input() call: Call<'deliverUnmatchedMessage'>): Promise<ResponseOf<'deliverUnmatchedMessage'>> {
    return this.redirections.deliver(call);
  }

  @Endpoint('dismissUnmatchedMessage')
  dismissUnmatched(@Input() call: Call<'dismissUnmatchedMessage'>): Promise<ResponseOf<'dismissUnmatchedMessage'>> {
    return this.redirections.dismiss(call);
  }

  @Endpoint('broadcastSignal')
  broadcast(@Input() call: Call<'broadcastSignal'>): Promise<Sent> {
    return this.messages.broadcast(call);
  }
}
