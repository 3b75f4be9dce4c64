import type { ActionOf, Incident, Page, ResponseOf } from '@millrace/api';
import { Injectable } from '@nestjs/common';
import { detailsOf } from '../actions/audit-details.ts';
import { auditOf } from '../audit/record.ts';
import type { Call } from '../http/endpoint.ts';
import { actorOf } from '../inbox/actors.ts';
import { WaitSearch } from '../instances/wait-search.ts';
import { isSetAsideKey } from '../set-aside/incident.ts';
import { retrySetAside } from '../set-aside/mending.ts';
import { isKey } from '../storage/keys.ts';
import type { Order } from '../write-path/orders.ts';
import { keyInPath, orderForKey, requestOf, type Caller } from '../write-path/requests.ts';
import { Writer } from '../write-path/writer.ts';
import { incidentView } from './incident-view.ts';
import { hideIncident } from './parked-reader.ts';

const orderForSetAside = (call: Caller, wanted: ActionOf<'resolve'>): Order => ({
  kind: 'work',
  to: { instanceKey: keyInPath(call, 'incident').instanceKey },
  subject: 'incident',
  mends: true,
  carryOut: (decider, copy, request) =>
    retrySetAside({ decider, copy, request, principal: call.principal }, wanted).then(() => ({})),
});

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
    const { action, code, effect, reason, variables } = call.body;
    const actor = actorOf(call.principal);
    const wanted = { type: 'resolve', key: call.id, action, code, effect, variables } as const;
    const command = { type: 'ResolveIncident', action, code, effect, actor, variables: variables ?? {} } as const;
    const order =
      isKey(call.id) && isSetAsideKey(call.id)
        ? orderForSetAside(call, wanted)
        : orderForKey(call, 'incident', (serial) => ({ ...command, serial }));
    const audit = auditOf(call.principal, 'instance.resolve', detailsOf(wanted));
    const resolved = this.writer.submit<ResponseOf<'resolveIncident'>>({ ...requestOf(call, order, reason), audit });
    return actor.isProgram || actor.supervises ? resolved : resolved.catch(hideIncident);
  }
}
