import type { Restoration } from '@millrace/api';
import { Controller, Res } from '@nestjs/common';
import type { FastifyReply } from 'fastify';
import { sendStream } from '../http/download.ts';
import { Endpoint, Input, type Call } from '../http/endpoint.ts';
import { BackupService } from './backup.service.ts';

@Controller()
export class BackupController {
  constructor(private readonly backups: BackupService) {}

  @Endpoint('exportDatabase')
  export(@Input() call: Call<'exportDatabase'>, @Res() reply: FastifyReply): Promise<void> {
    return sendStream(reply, 'backup.millrace', this.backups.export(call));
  }

  @Endpoint('getRestoration')
  restoration(): Promise<Restoration> {
    return this.backups.restoration();
  }

  @Endpoint('resumeServer')
  resume(@Input() call: Call<'resumeServer'>): Promise<Restoration> {
    return this.backups.resume(call);
  }
}
