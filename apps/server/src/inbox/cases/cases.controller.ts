import type { ResponseOf } from '@millrace/api';
import { Controller, Res } from '@nestjs/common';
import type { FastifyReply } from 'fastify';
import { sendFile } from '../../http/download.ts';
import { Endpoint, Input, type Call } from '../../http/endpoint.ts';
import { Attachments } from './attachments.ts';
import { Comments } from './comments.ts';
import { Diagrams } from './diagrams.ts';
import { Timelines } from './timeline.ts';

@Controller()
export class CasesController {
  constructor(
    private readonly timelines: Timelines,
    private readonly diagrams: Diagrams,
    private readonly comments: Comments,
    private readonly attachments: Attachments,
  ) {}

  @Endpoint('getTimeline')
  timeline(@Input() call: Call<'getTimeline'>): Promise<ResponseOf<'getTimeline'>> {
    return this.timelines.get(call);
  }

  @Endpoint('getDiagram')
  diagram(@Input() call: Call<'getDiagram'>): Promise<ResponseOf<'getDiagram'>> {
    return this.diagrams.get(call);
  }

  @Endpoint('listComments')
  listComments(@Input() call: Call<'listComments'>): Promise<ResponseOf<'listComments'>> {
    return this.comments.list(call);
  }

  @Endpoint('addComment')
  addComment(@Input() call: Call<'addComment'>): Promise<ResponseOf<'addComment'>> {
    return this.comments.add(call);
  }

  @Endpoint('listAttachments')
  listAttachments(@Input() call: Call<'listAttachments'>): Promise<ResponseOf<'listAttachments'>> {
    return this.attachments.list(call);
  }

  @Endpoint('addAttachment')
  addAttachment(@Input() call: Call<'addAttachment'>): Promise<ResponseOf<'addAttachment'>> {
    return this.attachments.add(call);
  }

  @Endpoint('removeAttachment')
  removeAttachment(@Input() call: Call<'removeAttachment'>): Promise<ResponseOf<'removeAttachment'>> {
    return this.attachments.remove(call);
  }

  @Endpoint('downloadAttachment')
  async download(@Input() call: Call<'downloadAttachment'>, @Res() reply: FastifyReply): Promise<void> {
    const { name, content } = await this.attachments.open(call);
    await sendFile(reply, name, content);
  }
}
