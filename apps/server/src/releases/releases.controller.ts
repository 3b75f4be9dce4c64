import type { ResponseOf } from '@millrace/api';
import { Controller } from '@nestjs/common';
import { Endpoint, Input, type Call } from '../http/endpoint.ts';
import { ControlsService } from './controls.service.ts';
import { ProcessVersions } from './versions.ts';

@Controller()
export class ReleasesController {
  constructor(
    private readonly versions: ProcessVersions,
    private readonly controls: ControlsService,
  ) {}

  @Endpoint('getReleases')
  get(@Input() call: Call<'getReleases'>): Promise<ResponseOf<'getReleases'>> {
    return this.versions.get(call);
  }

  @Endpoint('releaseProcess')
  release(@Input() call: Call<'releaseProcess'>): Promise<ResponseOf<'releaseProcess'>> {
    return this.controls.release(call);
  }

  @Endpoint('stopStarts')
  stopStarts(@Input() call: Call<'stopStarts'>): Promise<ResponseOf<'stopStarts'>> {
    return this.controls.stopStarts(call);
  }

  @Endpoint('allowStarts')
  allowStarts(@Input() call: Call<'allowStarts'>): Promise<ResponseOf<'allowStarts'>> {
    return this.controls.allowStarts(call);
  }

  @Endpoint('discardHeldStarts')
  discardHeldStarts(@Input() call: Call<'discardHeldStarts'>): Promise<ResponseOf<'discardHeldStarts'>> {
    return this.controls.discardHeldStarts(call);
  }

  @Endpoint('suspendProcess')
  suspend(@Input() call: Call<'suspendProcess'>): Promise<ResponseOf<'suspendProcess'>> {
    return this.controls.suspend(call);
  }

  @Endpoint('resumeProcess')
  resume(@Input() call: Call<'resumeProcess'>): Promise<ResponseOf<'resumeProcess'>> {
    return this.controls.resume(call);
  }
}
