import type { Sent } from '@millrace/api';
import { Controller } from '@nestjs/common';
import { Endpoint, Input, type Call } from '../http/endpoint.ts';
import { MessagesService } from './messages.service.ts';

@Controller()
export class MessagesController {
  constructor(private readonly messages: MessagesService) {}

  @Endpoint('publishMessage')
  publish(@Input() call: Call<'publishMessage'>): Promise<Sent> {
    return this.messages.publish(call);
  }

  @Endpoint('broadcastSignal')
  broadcast(@Input() call: Call<'broadcastSignal'>): Promise<Sent> {
    return this.messages.broadcast(call);
  }
}
