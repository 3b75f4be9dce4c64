import type { Incident, Page, ResponseOf } from '@millrace/api';
import { Injectable } from '@nestjs/common';
import { detailsOf } from '../actions/audit-details.ts';
import { auditOf } from '../audit/record.ts';
import type { Call } from '../http/endpoint.ts';
import { actorOf } from '../inbox/actors.ts';
import { WaitSearch } from '../instances/wait-search.ts';
import { orderForKey, requestOf } from '../write-path/requests.ts';
import { Writer } from '../write-path/writer.ts';
import { incidentView } from './incident-view.ts';
import { hideIncident } from './parked-reader.ts';

@Injectable()
export class IncidentsService {
  constructor(
    private readonly waits: WaitSearch,
    private readonly writer: Writer,
  ) {}

  search({ namespace, body }: Call<'searchIncidents'>): Promise<Page<Incident>> {
    return this.waits.find('incident', namespace, body, ({ executionId, state, wait }) =>
      incidentView(executionId, state, wait),
    );
  }

  resolve(call: Call<'resolveIncident'>): Promise<ResponseOf<'resolveIncident'>> {
    const { action, code, effect, reason, variables = {} } = call.body;
    const actor = actorOf(call.principal);
    const order = orderForKey(call, 'incident', (serial) => ({
      type: 'ResolveIncident',
      serial,
      action,
      code,
      effect,
      actor,
      variables,
    }));
    const details = detailsOf({ type: 'resolve', key: call.id, action, code, effect, variables: call.body.variables });
    const audit = auditOf(call.principal, 'instance.resolve', details);
    const resolved = this.writer.submit<ResponseOf<'resolveIncident'>>({ ...requestOf(call, order, reason), audit });
    return actor.isProgram || actor.supervises ? resolved : resolved.catch(hideIncident);
  }
}
