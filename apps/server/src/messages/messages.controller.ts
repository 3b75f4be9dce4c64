import type { Page, Sent, UnmatchedMessage } from '@millrace/api';
import { Controller } from '@nestjs/common';
import { Endpoint, Input, type Call } from '../http/endpoint.ts';
import { MessagesService } from './messages.service.ts';
import { UnmatchedMessages } from './unmatched.ts';

@Controller()
export class MessagesController {
  constructor(
    private readonly messages: MessagesService,
    private readonly unmatched: UnmatchedMessages,
  ) {}

  @Endpoint('publishMessage')
  publish(@Input() call: Call<'publishMessage'>): Promise<Sent> {
    return this.messages.publish(call);
  }

  @Endpoint('searchUnmatchedMessages')
  searchUnmatched(@Input() call: Call<'searchUnmatchedMessages'>): Promise<Page<UnmatchedMessage>> {
    return this.unmatched.search(call);
  }

  @Endpoint('broadcastSignal')
  broadcast(@Input() call: Call<'broadcastSignal'>): Promise<Sent> {
    return this.messages.broadcast(call);
  }
}
