import type { ResponseOf } from '@millrace/api';
import { Controller } from '@nestjs/common';
import { Endpoint, Input, type Call } from '../http/endpoint.ts';
import { IncidentGroups } from './incident-groups.ts';
import { IncidentsService } from './incidents.service.ts';
import { ParkedReader } from './parked-reader.ts';

@Controller()
export class IncidentsController {
  constructor(
    private readonly incidents: IncidentsService,
    private readonly groups: IncidentGroups,
    private readonly parked: ParkedReader,
  ) {}

  @Endpoint('searchIncidents')
  search(@Input() call: Call<'searchIncidents'>): Promise<ResponseOf<'searchIncidents'>> {
    return this.incidents.search(call);
  }

  @Endpoint('searchIncidentGroups')
  searchGroups(@Input() call: Call<'searchIncidentGroups'>): Promise<ResponseOf<'searchIncidentGroups'>> {
    return this.groups.search(call);
  }

  @Endpoint('getParked')
  get(@Input() call: Call<'getParked'>): Promise<ResponseOf<'getParked'>> {
    return this.parked.get(call);
  }

  @Endpoint('resolveIncident')
  resolve(@Input() call: Call<'resolveIncident'>): Promise<ResponseOf<'resolveIncident'>> {
    return this.incidents.resolve(call);
  }
}
