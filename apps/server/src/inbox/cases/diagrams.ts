import type { CaseDiagram } from '@millrace/api';
import { activeElements, openWaits } from '@millrace/engine';
import { Injectable } from '@nestjs/common';
import { LRUCache } from 'lru-cache';
import { Database } from '../../database/database.ts';
import { Models } from '../../deployments/models.ts';
import type { Call } from '../../http/endpoint.ts';
import { recentHistory } from '../../instances/history.ts';
import { distinct } from '../../support/collections.ts';
import { drawingOf } from './drawing.ts';
import { Places } from './places.ts';

@Injectable()
export class Diagrams {
  /** By the key of the definition. */
  private readonly drawings = new LRUCache<string, string>({
    maxSize: 16 * 1024 * 1024,
    sizeCalculation: (xml) => xml.length,
  });

  constructor(
    private readonly database: Database,
    private readonly places: Places,
    private readonly models: Models,
  ) {}

  get(call: Call<'getDiagram'>): Promise<CaseDiagram> {
    return this.database.snapshot(async (sql) => {
      const { copy, identity, elementId } = await this.places.any(sql, call);
      const { key } = identity.definition;
      const xml = this.drawings.get(key) ?? drawingOf(await this.models.source(sql, key));
      this.drawings.set(key, xml);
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
