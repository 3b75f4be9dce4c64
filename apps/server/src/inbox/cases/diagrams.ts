import type { CaseDiagram } from '@millrace/api';
import { activeElements, openWaits } from '@millrace/engine';
import { Injectable } from '@nestjs/common';
import { Database } from '../../database/database.ts';
import { ProcessDiagrams } from '../../deployments/process-diagrams.ts';
import type { Call } from '../../http/endpoint.ts';
import { recentHistory } from '../../instances/history.ts';
import { distinct } from '../../support/collections.ts';
import { Places } from './places.ts';

@Injectable()
export class Diagrams {
  constructor(
    private readonly database: Database,
    private readonly places: Places,
    private readonly processes: ProcessDiagrams,
  ) {}

  get(call: Call<'getDiagram'>): Promise<CaseDiagram> {
    return this.database.snapshot(async (sql) => {
      const { copy, identity, elementId } = await this.places.any(sql, call);
      const xml = await this.processes.drawing(sql, identity.definition.key);
      const done = (await recentHistory(sql, copy)).flatMap(({ event }) =>
        event.type === 'ElementCompleted' || event.type === 'FlowTaken' ? event.elementId : [],
      );
      return copy.read(sql, (state) => ({
        xml,
        focus: elementId,
        active: distinct(activeElements(state)),
        done: distinct(done),
        parked: distinct(openWaits(state, 'incident').map((incident) => incident.elementId)),
      }));
    });
  }
}
